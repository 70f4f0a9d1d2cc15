"""A gameweek's draws: every match, with a double summed for its players."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fpldata.forecast.arrays import Array
from fpldata.forecast.rates import Rates
from fpldata.simulation.match import MatchDraws, draw_match

# A player with less chance than this of playing is left out, and scores nothing.
MIN_PLAY_CHANCE = 0.005


@dataclass(frozen=True)
class GameweekDraws:
    """A row for each draw, and a column for each player, in order of id."""

    player_ids: Array
    points: Array
    played: Array  # In any of his matches.


def draw_fixture(rates: Rates, draws: int, seed: int = 0) -> MatchDraws:
    """Seeded by the fixture, so that an assumption about one match leaves the others as drawn."""
    random = np.random.default_rng([seed, int(rates.about["fixture_id"][0])])
    return draw_match(rates.take(rates["chance"][:, 0] < 1 - MIN_PLAY_CHANCE), draws, random)


def combine_matches(matches: Iterable[MatchDraws], draws: int) -> GameweekDraws:
    matches = list(matches)
    player_ids = np.unique([i for match in matches for i in match.player_ids.tolist()]).astype(int)
    points = np.zeros((draws, len(player_ids)), dtype=np.int8)
    played = np.zeros(points.shape, dtype=bool)
    for match in matches:
        columns = np.searchsorted(player_ids, match.player_ids)
        points[:, columns] += match.points
        played[:, columns] |= match.played
    return GameweekDraws(player_ids, points, played)


def draw_gameweek(rates: Rates, gameweek: int, draws: int, seed: int = 0) -> GameweekDraws:
    week = rates.take(rates.about["gameweek"] == gameweek)
    fixture_ids = week.about["fixture_id"]
    matches = (draw_fixture(week.take(fixture_ids == i), draws, seed) for i in set(fixture_ids))
    return combine_matches(matches, draws)
