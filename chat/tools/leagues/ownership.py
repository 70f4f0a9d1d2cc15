"""What a league's managers own between them, and the stories of their gameweek."""

from collections import Counter
from collections.abc import Callable

from chat.tools.live.scorers import name_of
from chat.tools.registry import ToolResult
from fpldata.managers.points import ManagerGameweek
from fpldata.managers.table import StandingRow, Table, effective_ownership
from fpldata.stats.gameweeks import GameweekStage
from fpldata.stats.scoreboard import Scoreboard

MAX_MOST_OWNED = 10


class Owned(ToolResult):
    name: str
    effective_ownership_pct: int
    owners: int
    captains: int | None
    points: int | None
    your_multiplier: int | None


class Highlight(ToolResult):
    name: str
    manager: str
    points: int | None = None
    places: int | None = None
    shared_with: int | None  # How many others did the same.


class Recap(ToolResult):
    average_points: float
    best_week: Highlight | None
    worst_week: Highlight | None
    most_on_bench: Highlight | None
    worst_armband: Highlight | None
    biggest_hit: Highlight | None
    biggest_climb: Highlight | None
    biggest_fall: Highlight | None


def most_owned(board: Scoreboard, table: Table, own: StandingRow | None) -> list[Owned]:
    """The highest by effective ownership, with the main captains and the user's own eleven."""
    sheets = table.sheets
    owners = Counter(id_ for sheet in sheets for id_ in sheet.tallies)
    captains = Counter(sheet.fielded.armband_id for sheet in sheets)
    mine = own.sheet.fielded.multipliers if own and own.sheet else None
    top_captains = dict(captains.most_common(MAX_MOST_OWNED // 2))
    return [
        Owned(
            name=name_of(board.snapshot, id_),
            effective_ownership_pct=round(percent),
            owners=owners[id_],
            captains=captains[id_] or None,
            points=board.tally(id_).points if board.tally(id_).matches else None,
            your_multiplier=mine.get(id_, 0) if mine else None,
        )
        for place, (id_, percent) in enumerate(effective_ownership(sheets).items())
        if place < MAX_MOST_OWNED or id_ in top_captains or (mine and mine.get(id_))
    ]


def recap(board: Scoreboard, table: Table) -> Recap | None:
    if board.stage is GameweekStage.NOT_STARTED or not (
        places := [p for p in table.places if p.sheet]
    ):
        return None

    def by_sheet(figure: Callable[[ManagerGameweek], int | None]) -> list[tuple[int, StandingRow]]:
        figures = ((figure(place.sheet), place) for place in places if place.sheet)
        return [(value, place) for value, place in figures if value is not None]

    scores = by_sheet(lambda sheet: sheet.net_points)
    climbs = [(place.places_gained, place) for place in places]
    return Recap(
        average_points=round(sum(score for score, _ in scores) / len(scores), 1),
        best_week=feat(max, scores),
        worst_week=feat(min, scores),
        most_on_bench=feat(max, by_sheet(lambda sheet: sheet.bench_points or None)),
        worst_armband=feat(min, by_sheet(settled_armband_points)),
        biggest_hit=feat(max, by_sheet(lambda sheet: sheet.hit or None)),
        biggest_climb=feat(max, [(n, place) for n, place in climbs if n > 0], "places"),
        biggest_fall=feat(max, [(-n, place) for n, place in climbs if n < 0], "places"),
    )


def settled_armband_points(sheet: ManagerGameweek) -> int | None:
    """A captain who has yet to play has not failed."""
    waiting = sheet.fielded.armband_id in sheet.left_ids
    return sheet.armband_points if sheet.computed and not waiting else None


def feat(
    extreme: Callable[[list[int]], int],
    figures: list[tuple[int, StandingRow]],
    unit: str = "points",
) -> Highlight | None:
    if not figures:
        return None
    record = extreme([figure for figure, _ in figures])
    holder, *others = (place.member for figure, place in figures if figure == record)
    return Highlight(
        name=holder.team, manager=holder.manager, shared_with=len(others) or None, **{unit: record}
    )
