"""Records as columns of numbers."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Columns = dict[str, Array]

DAY_SECONDS = 86_400


def numbers(values: Iterable[float]) -> Array:
    return np.fromiter(values, dtype=np.float64)


def indices(values: Iterable[int]) -> Array:
    return np.fromiter(values, dtype=np.intp)


def columns(records: Sequence[object], names: Iterable[str]) -> Columns:
    return {name: numbers(map(attrgetter(name), records)) for name in names}


def taken(table: Columns, rows: Array, prefix: str = "") -> Columns:
    return {prefix + name: column[rows] for name, column in table.items()}


def group_totals(values: Array, groups: Array) -> Array:
    """For each value, the total of its group."""
    return np.bincount(groups, values)[groups]


def group_means(values: Array, weights: Array, groups: Array) -> Array:
    """For each value, the weighted mean of its group."""
    means: Array = group_totals(values * weights, groups) / (group_totals(weights, groups) + 1e-12)
    return means


def group_ranks(values: Array, groups: Array) -> Array:
    """For each value, how many in its group are higher. A tie counts half."""
    higher = (np.sign(values[None, :] - values[:, None]) + 1) / 2
    ranks: Array = (higher * (groups[None, :] == groups[:, None])).sum(axis=1) - 0.5
    return ranks
