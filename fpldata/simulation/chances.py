"""The chances that managers ask about, counted over the season model's runs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from fpldata.api.leagues import Member, Pairing
from fpldata.forecast.arrays import Array, indices, numbers
from fpldata.managers.table import DRAW_POINTS, WIN_POINTS
from fpldata.simulation.contenders import AVERAGE_TEAM
from fpldata.simulation.draws import DRAWS
from fpldata.simulation.season import RUNS, SeasonModel

PODIUM = 3
CENTRAL_RANGE = 0.1, 0.5, 0.9
MAX_WEEKLY_SCORES = 25_000_000  # For a head-to-head league, which needs each week apart.


class GapChances(NamedTuple):
    """The first manager's lead over the second, in each run."""

    gaps: Array

    @property
    def ahead(self) -> float:
        return float((self.gaps > 0).mean())

    @property
    def level(self) -> float:
        return float((self.gaps == 0).mean())

    @property
    def central_range(self) -> list[int]:
        """The 10th percentile, the median and the 90th."""
        return [round(gap) for gap in np.quantile(self.gaps, CENTRAL_RANGE).tolist()]


class LeagueChances(NamedTuple):
    """By manager. Those who finish level share a place's chance."""

    win: Array
    podium: Array
    places: Array  # One manager's chance of each place, from the first.


def simulate_gap(blocks: Iterable[Array]) -> GapChances:
    return GapChances(np.hstack([np.rint(block[:, 0] - block[:, 1]) for block in blocks]))


def count_places(blocks: Iterable[Array], column: int = 0) -> LeagueChances:
    """`places` are those of the manager in `column`."""
    counts = []
    random = np.random.default_rng(0)
    for block in blocks:
        managers = block.shape[1]
        # Less than a point of jitter settles ties at random.
        totals = block + random.random(block.shape, dtype=np.float32) / 2
        last_on_podium = max(0, managers - PODIUM)
        third = np.partition(totals, last_on_podium, axis=1)[:, [last_on_podium]]
        places = (totals > totals[:, [column]]).sum(axis=1)
        wins, places = (np.bincount(c, minlength=managers) for c in (totals.argmax(axis=1), places))
        counts.append(np.array([wins, (totals >= third).sum(axis=0), places]) / len(block))
    return LeagueChances(*np.mean(counts, axis=0))


def sample_match_points(
    model: SeasonModel, members: Sequence[Member], pairings: Sequence[Pairing]
) -> Iterable[Array]:
    """A head-to-head league's final table, in blocks, once these pairings have been played.

    Each figure is league points times a large number, plus the points scored, which break ties.
    """
    column = {each.entry_id: n for n, each in enumerate(model.contenders)}
    weeks = sorted({pairing.gameweek for pairing in pairings})
    runs = min(RUNS, MAX_WEEKLY_SCORES // (len(column) * len(weeks) or 1) // DRAWS * DRAWS or DRAWS)
    scale = 2**13
    table = numbers(member.total * scale + member.points_for for member in members)
    blocks = [np.tile(table.astype(np.float32), (DRAWS, 1)) for _ in range(0, runs, DRAWS)]
    for week in weeks:
        matches = [pairing for pairing in pairings if pairing.gameweek == week]
        first = indices(column[match.first_id or AVERAGE_TEAM] for match in matches)
        second = indices(column[match.second_id or AVERAGE_TEAM] for match in matches)
        for block, scores in zip(blocks, model.sample([week], runs), strict=True):
            for own, other in ((first, second), (second, first)):
                margin = np.rint(scores[:, own] - scores[:, other])
                earned = WIN_POINTS * (margin > 0) + DRAW_POINTS * (margin == 0)
                block[:, own] += earned * scale + scores[:, own]
    return blocks
