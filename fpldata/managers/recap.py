"""What a league's managers own between them, and the extremes of their gameweek."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from fpldata.api.leagues import Member
from fpldata.managers.points import ManagerGameweek
from fpldata.managers.table import LeagueTable


class Ownership(NamedTuple):
    effective_percent: float  # The mean multiplier on him.
    owners: int
    captains: int


class Extreme(NamedTuple):
    figure: int
    members: list[Member]  # All who share it.


def count_ownership(sheets: Sequence[ManagerGameweek]) -> dict[int, Ownership]:
    """By player id, from the highest effective ownership."""
    counted: Counter[int] = Counter()
    for sheet in sheets:
        counted.update(sheet.fielded.multipliers)
    owners = Counter(id_ for sheet in sheets for id_ in sheet.tallies)
    captains = Counter(sheet.fielded.armband_id for sheet in sheets)
    return {
        id_: Ownership(100 * times / len(sheets), owners[id_], captains[id_])
        for id_, times in counted.most_common()
    }


def find_extremes(table: LeagueTable) -> dict[str, Extreme]:
    """By name, such as "best_week". One that nobody has, such as a hit, is left out."""
    rows = [(row, row.sheet) for row in table.rows if row.sheet]
    contests: dict[str, tuple[Callable[..., int | None], list[int | None]]] = {
        "best_week": (max, [sheet.net_points for _, sheet in rows]),
        "worst_week": (min, [sheet.net_points for _, sheet in rows]),
        "most_on_bench": (max, [sheet.bench_points or None for _, sheet in rows]),
        "worst_armband": (min, [sheet.settled_armband_points for _, sheet in rows]),
        "biggest_hit": (max, [sheet.hit or None for _, sheet in rows]),
        "biggest_climb": (max, [max(row.places_gained, 0) or None for row, _ in rows]),
        "biggest_fall": (max, [max(-row.places_gained, 0) or None for row, _ in rows]),
    }
    extremes = {}
    for name, (choose, figures) in contests.items():
        if (figure := choose((f for f in figures if f is not None), default=None)) is not None:
            level = [row.member for (row, _), f in zip(rows, figures, strict=True) if f == figure]
            extremes[name] = Extreme(figure, level)
    return extremes
