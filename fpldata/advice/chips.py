"""What a Bench Boost or a Triple Captain adds to a squad that makes no transfers."""

from collections.abc import Collection
from typing import NamedTuple

from fpldata.advice.selection import LineupOptimizer
from fpldata.forecast.expected import Forecast
from fpldata.game import Chip, Player
from fpldata.rules.lineups import best_lineup


class ChipPoints(NamedTuple):
    points: float
    captain_id: int | None = None  # For a Triple Captain.


def chip_points(
    forecast: Forecast, players: Collection[Player], chip: Chip, gameweek: int
) -> ChipPoints:
    """A Bench Boost adds less than the bench scores, as some of it would have come on anyway."""
    if chip == Chip.TRIPLE_CAPTAIN:
        points = {player.id: forecast.points(player.id, gameweek) for player in players}
        return ChipPoints(max(points.values()), max(points, key=points.__getitem__))
    plain = LineupOptimizer.of(forecast, players, gameweek)
    boosted = LineupOptimizer(plain.snapshot, gameweek, plain.week, chip)
    lineup = best_lineup(plain.snapshot.rules, players, plain.points)
    return ChipPoints(boosted.total(lineup) - plain.total(lineup))
