"""The season around a plan: where its chips go, and the doubles and blanks that they are for."""

from collections.abc import Iterator

from chat.tools.advice.common import describe_postponed_matches, find_postponed_matches
from chat.tools.registry import ToolResult
from fpldata.game import Chip
from fpldata.planner.advice import Advice
from fpldata.planner.chips import ChipPlacement
from fpldata.planner.service import Planner
from fpldata.rules.chips import CHIP_NAMES
from fpldata.rules.transfers import squad_players
from fpldata.snapshot import Snapshot
from fpldata.stats.gameweeks import blanks_and_doubles

SHORT_NAMES = {
    Chip.WILDCARD: "WC",
    Chip.FREE_HIT: "FH",
    Chip.BENCH_BOOST: "BB",
    Chip.TRIPLE_CAPTAIN: "TC",
}


class PlacedChipCard(ToolResult):
    name: str
    short_name: str


class PlacedChip(ToolResult):
    chip: Chip
    gameweek: int | None  # None if it is held with no week yet.
    expires_after_gameweek: int
    note: str | None
    card: PlacedChipCard


def describe_chip_plan(planner: Planner, advice: Advice) -> list[PlacedChip]:
    """In order, to the end of their windows."""
    return [
        PlacedChip(
            chip=each.chip,
            gameweek=each.gameweek,
            expires_after_gameweek=each.last_gameweek,
            note=explain_placement(planner.forecast.snapshot, advice, each),
            card=PlacedChipCard(name=CHIP_NAMES[each.chip], short_name=SHORT_NAMES[each.chip]),
        )
        for each in advice.placements
    ]


def explain_placement(snapshot: Snapshot, advice: Advice, placed: ChipPlacement) -> str | None:
    if (gameweek := placed.gameweek) is None:
        return "kept for a double or blank" if placed.estimate else "no week is free for it"
    words = []
    if clubs := blanks_and_doubles(snapshot, [gameweek]).get(gameweek):
        words += ["double"] * bool(clubs.double_club_ids) + ["blank"] * bool(clubs.blank_club_ids)
    weeks = (week for week in advice.best.weeks if week.gameweek == gameweek)
    if (week := next(weeks, None)) is None:
        words.append("pencilled in")
    elif placed.chip == Chip.TRIPLE_CAPTAIN and week.lineup.captain_id:
        words.insert(0, snapshot.players[week.lineup.captain_id].name)
    return ", ".join(words) or None


def describe_uneven_gameweeks(planner: Planner) -> Iterator[str]:
    """The doubles and blanks to the season's end, with what they mean for today's squad."""
    snapshot = planner.forecast.snapshot
    owned = squad_players(snapshot.players, planner.squad)
    for gameweek, clubs in blanks_and_doubles(snapshot, planner.forecast.season_gameweeks).items():
        parts = []
        if clubs.double_club_ids:
            twice = len(clubs.doubling(owned) if owned else clubs.double_club_ids)
            parts.append(f"a double for {twice} {'of the squad' if owned else 'clubs'}")
        if clubs.blank_club_ids:
            idle = len(clubs.blanking(owned) if owned else clubs.blank_club_ids)
            parts.append(f"a blank for {idle} {'of the squad' if owned else 'clubs'}")
        yield f"GW{gameweek} is {' and '.join(parts)}."


def describe_postponed(planner: Planner, advice: Advice) -> list[str]:
    """Any match that could land in the plan's weeks, or in those that a chip could wait for."""
    forecast = planner.forecast
    owned = squad_players(forecast.snapshot.players, planner.squad)
    return list(describe_postponed_matches(forecast, owned, advice.problem.reach, anyone=True))


def name_postponed(planner: Planner, advice: Advice) -> list[str]:
    matches = find_postponed_matches(planner.forecast, advice.problem.reach)
    return [planner.forecast.snapshot.fixture_name(fixture) for fixture, _ in matches]
