"""From fractions to whole players: split on one, follow the likelier half, and keep the other."""

import heapq
import math
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from fpldata.planner.effort import Effort
from fpldata.planner.model import Model
from fpldata.planner.pricing import Prices
from fpldata.planner.program import Floats
from fpldata.planner.relaxation import Branch, Relaxation, Relaxed

MARGIN = 1e-4  # A plan must be this much better to count as better.
NO_PLAN = -1e5


@dataclass
class Best:
    """The best whole plan of any tree so far."""

    value: float = NO_PLAN
    found: tuple[Model, Floats] | None = None

    @property
    def to_beat(self) -> float:
        return self.value + MARGIN


@dataclass(frozen=True)
class Split:
    column: int
    side: int  # 0 for ruling the column out, 1 for requiring it.
    distance: float  # How far that moves it.


@dataclass(frozen=True, order=True)
class Node:
    rank: tuple[float, int]
    bound: float = field(compare=False)
    branch: Branch = field(compare=False)
    split: Split | None = field(compare=False, default=None)


class Costs:
    """What splitting on each column has cost so far, to choose splits that settle the most."""

    def __init__(self, model: Model) -> None:
        # Until a column has a record: chips matter most, then dear players.
        guess = np.ones(len(model.program.cost))
        for stage in model.chain + model.free_hits:
            guess[stage.squad] = (model.market.prices / 70) ** 2
        for _, _, column in model.chip_columns:
            guess[column] = 5
        self._counts = np.full((2, len(guess)), 0.3)
        self._totals = self._counts * guess

    def record(self, split: Split, loss: float) -> None:
        self._totals[split.side, split.column] += min(max(loss, 0), 5) / split.distance
        self._counts[split.side, split.column] += 1

    def choose(self, relaxed: Relaxed) -> list[Split]:
        """Both halves of the best split, the likelier first."""
        columns = relaxed.fractional
        distances = np.array([relaxed.solution[columns], 1 - relaxed.solution[columns]])
        losses = self._totals[:, columns] / self._counts[:, columns] * distances
        place = np.argmax(np.maximum(losses, 1e-3).prod(axis=0))
        sides = np.argsort(losses[:, place], kind="stable").tolist()
        return [Split(columns[place], side, distances[side, place]) for side in sides]


class Tree:
    """The search among plans with the same wildcard and Free Hit weeks."""

    def __init__(self, relaxation: Relaxation, prices: Prices, best: Best, effort: Effort) -> None:
        self._relaxation, self._prices, self._best, self._effort = relaxation, prices, best, effort
        self._costs = Costs(relaxation.model)
        self._ticks = count()
        self.bound = prices.bound  # No plan that is still to be found here is better.

    @property
    def settled(self) -> bool:
        return self.bound <= self._best.to_beat

    def scout(self, reach: float, most_nodes: int) -> None:
        """Look quickly among the columns that lose no more than this."""
        self._relaxation.restart(self._prices.losses < min(reach, self.bound - self._best.value))
        if self._explore(most_nodes, priced=False):
            self.bound = min(self.bound, self._prices.bound - reach)

    def prove(self) -> None:
        self._relaxation.restart(self._prices.losses < 0.1)
        if self._explore(math.inf, priced=True):
            self.bound = NO_PLAN

    def _explore(self, most_nodes: float, priced: bool) -> bool:
        """Whether every branch was followed to its end."""
        best, visited = self._best, 0
        root = self._relaxation.root.narrowed(self._prices, best.value)
        waiting: list[Node] = []
        node: Node | None = self._node(self._prices.bound, root)
        while node or waiting:
            node = node or heapq.heappop(waiting)
            if node.bound <= best.to_beat:
                node = None
                continue
            if self._effort.interrupted or (
                best.found and (self._effort.spent or visited > most_nodes)
            ):
                return False
            visited += 1
            children = self._visit(node, priced)
            node = children[0] if children else None
            for other in children[1:]:
                heapq.heappush(waiting, other)
        return True

    def _visit(self, node: Node, priced: bool) -> list[Node]:
        """The node's children, the likelier first."""
        best, relaxation = self._best, self._relaxation
        relax = relaxation.among_all if priced else relaxation.among_admitted
        relaxed = relax(node.branch, best.to_beat)
        if node.split:
            value = relaxed.value if relaxed else best.value - 0.1
            self._costs.record(node.split, node.bound - value)
        if relaxed is None:
            return []
        if not len(relaxed.fractional):
            best.value, best.found = relaxed.value, (relaxation.model, relaxed.solution)
            relaxation.remember(relaxed.solution)
            return []
        branch = (
            node.branch.narrowed(relaxed.prices, best.to_beat) if relaxed.prices else node.branch
        )
        return [self._child(relaxed.value, branch, s) for s in self._costs.choose(relaxed)]

    def _child(self, bound: float, parent: Branch, split: Split) -> Node:
        half = parent.requiring if split.side else parent.without
        return self._node(bound, half(split.column), split)

    def _node(self, bound: float, branch: Branch, split: Split | None = None) -> Node:
        return Node((-bound, next(self._ticks)), bound, branch, split)
