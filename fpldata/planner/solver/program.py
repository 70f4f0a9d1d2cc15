"""A sparse mixed-integer program in arrays, and a way to write one."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

INFINITY = math.inf


@dataclass(frozen=True)
class Program:
    """Maximise offset + cost · x. The matrix's entries are in order of column."""

    offset: float
    cost: Floats
    lower: Floats
    upper: Floats
    integer: Mask
    row_lower: Floats
    row_upper: Floats
    entry_rows: Indices
    entry_columns: Indices
    entry_values: Floats

    def priced(self, duals: Floats) -> Floats:
        """Each column's cost, less what it uses of the rows at these prices."""
        used = self.entry_values * duals[self.entry_rows]
        return self.cost - np.bincount(self.entry_columns, used, len(self.cost))

    def breakable(self, entries: Indices) -> Mask:
        """The rows that these entries alone could take out of bounds."""
        rows, columns = self.entry_rows[entries], self.entry_columns[entries]
        ends = self.entry_values[entries] * np.array([self.lower[columns], self.upper[columns]])
        least = np.bincount(rows, ends.min(axis=0), len(self.row_lower))
        most = np.bincount(rows, ends.max(axis=0), len(self.row_lower))
        return (least < self.row_lower) | (most > self.row_upper)


class Builder:
    def __init__(self) -> None:
        self._columns: list[Floats] = []
        self._rows: list[Floats] = []
        self._entries: list[list[NDArray[Any]]] = []
        self._earnings: list[tuple[Indices, ArrayLike]] = []
        self._bounds: list[tuple[Indices, float, float]] = []
        self._column_count = self._row_count = 0
        self.offset = 0.0

    def columns(
        self, cost: ArrayLike, lower: ArrayLike = 0, upper: ArrayLike = 1, integer: bool = False
    ) -> Indices:
        """New columns, one for each cost."""
        self._columns.append(side_by_side(cost, lower, upper, integer))
        first = self._column_count
        self._column_count += len(self._columns[-1])
        return np.arange(first, self._column_count)

    def earn(self, columns: Indices, amounts: ArrayLike) -> None:
        self._earnings.append((columns, amounts))

    def bound(self, columns: Indices, lower: float = 0, upper: float = INFINITY) -> None:
        self._bounds.append((columns, lower, upper))

    def rows(self, lower: ArrayLike = -INFINITY, upper: ArrayLike = INFINITY) -> Indices:
        """New rows, one for each pair of bounds."""
        self._rows.append(side_by_side(lower, upper))
        first = self._row_count
        self._row_count += len(self._rows[-1])
        return np.arange(first, self._row_count)

    def put(self, rows: ArrayLike, columns: ArrayLike, values: ArrayLike = 1.0) -> None:
        self._entries.append([a.ravel() for a in np.broadcast_arrays(rows, columns, values)])

    def row(
        self, *terms: tuple[Indices, ArrayLike], lower: float = -INFINITY, upper: float = INFINITY
    ) -> None:
        """One row over several groups of columns, each with its coefficients."""
        row = self.rows(lower, upper)
        for columns, values in terms:
            self.put(row, columns, values)

    def at_most(self, smaller: Indices, *larger: Indices) -> Indices:
        """A row for each of the smaller columns, which holds it to the sum of the larger."""
        rows = self.rows(upper=np.zeros(len(smaller)))
        self.put(rows, smaller)
        for columns in larger:
            self.put(rows, columns, -1)
        return rows

    def finish(self) -> Program:
        cost, lower, upper, integer = np.concatenate(self._columns).T.copy()
        for columns, amounts in self._earnings:
            cost[columns] += amounts
        for columns, least, most in self._bounds:
            lower[columns] = np.maximum(lower[columns], least)
            upper[columns] = np.minimum(upper[columns], most)
        row_lower, row_upper = np.concatenate(self._rows).T.copy()
        rows, columns, values = (np.concatenate(part) for part in zip(*self._entries, strict=True))
        order = np.argsort(columns, kind="stable")
        order = order[values[order] != 0]
        entries = rows[order], columns[order], values[order]
        return Program(self.offset, cost, lower, upper, integer > 0, row_lower, row_upper, *entries)


def side_by_side(*arrays: ArrayLike) -> Floats:
    table = np.empty((np.broadcast(*arrays).size, len(arrays)))
    for place, array in enumerate(arrays):
        table[:, place] = array
    return table
