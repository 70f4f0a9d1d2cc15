"""Two players who share one place in the eleven, the better one starting each week."""

from collections.abc import Iterable
from heapq import nlargest
from itertools import combinations
from typing import NamedTuple

from fpldata.advice.squads import ProjectionWindow

CANDIDATES = 24  # Only this many of the best are paired.
PAIRS = 3


class RotationPair(NamedTuple):
    player_ids: tuple[int, int]
    starter_ids: list[int]  # By gameweek, as are the points.
    points: list[float]
    gain: float  # Over the better of the two alone.


def find_rotations(
    window: ProjectionWindow, player_ids: Iterable[int], partner_id: int | None = None
) -> list[RotationPair]:
    """The best pairs among these players or, given a partner, of him and one of them."""

    def rotate(pair: tuple[int, int]) -> RotationPair:
        starters = [max(pair, key=week.__getitem__) for week in window.weeks]
        points = [week[i] for week, i in zip(window.weeks, starters, strict=True)]
        return RotationPair(pair, starters, points, sum(points) - max(totals[i] for i in pair))

    totals = window.totals
    others = (i for i in player_ids if i != partner_id and totals[i])
    best = nlargest(CANDIDATES, others, key=totals.__getitem__)
    pairs = [(partner_id, i) for i in best] if partner_id else combinations(best, 2)
    return nlargest(PAIRS, map(rotate, pairs), key=lambda pair: sum(pair.points))
