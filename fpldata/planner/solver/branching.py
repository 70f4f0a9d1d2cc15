"""Branch and bound: split on a fractional choice, dive into the likelier half, queue the other."""

import heapq
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from fpldata.planner.solver.model import MilpModel
from fpldata.planner.solver.program import Floats
from fpldata.planner.solver.pseudocost import BranchDecision, Brancher
from fpldata.planner.solver.relaxation import Branch, Relaxation, Relaxed

MARGIN = 1e-4  # A plan must be this much better to count as better.
NO_PLAN = -1e5


@dataclass
class Incumbent:
    """The best whole plan of any tree so far."""

    value: float = NO_PLAN
    model: MilpModel | None = None
    solution: Floats = field(default_factory=lambda: np.zeros(0))
    has_guessed: bool = False

    def offer(self, whole: Relaxed, model: MilpModel) -> None:
        self.value, self.model, self.solution = whole.value, model, whole.solution

    @property
    def is_worth_giving(self) -> bool:
        """Until the beam has run, the only plan may be that of a poor scenario that was easy."""
        return self.model is not None and self.has_guessed

    @property
    def to_beat(self) -> float:
        return self.value + MARGIN


@dataclass(frozen=True, order=True)
class Node:
    rank: tuple[float, int]
    bound: float = field(compare=False)
    branch: Branch = field(compare=False)
    split: BranchDecision | None = field(compare=False, default=None)


class Tree:
    """A search that can be left and taken up again."""

    def __init__(
        self, relaxation: Relaxation, bound: float, brancher: Brancher, best: Incumbent
    ) -> None:
        self._relaxation, self._brancher, self._best = relaxation, brancher, best
        self._ticks = count()
        self._next: Node | None = self._node(bound, relaxation.root)
        self._waiting: list[Node] = []

    @property
    def bound(self) -> float:
        """No plan that is still to be found here is better."""
        return max((n.bound for n in (self._next, *self._waiting[:1]) if n), default=NO_PLAN)

    @property
    def settled(self) -> bool:
        return self.bound <= self._best.to_beat

    def step(self) -> None:
        node, self._next = self._next, None
        if node is None or node.bound <= self._best.to_beat:
            node = heapq.heappop(self._waiting)
        if children := self._visit(node):
            self._next, other = children
            heapq.heappush(self._waiting, other)

    def _visit(self, node: Node) -> list[Node]:
        """The node's children, the likelier first."""
        best = self._best
        relaxed = self._relaxation.solve(node.branch, best.to_beat)
        if node.split:
            value = relaxed.value if relaxed else best.value - 0.1
            self._brancher.record(node.split, node.bound - value)
        if relaxed is None:
            return []
        splits = self._brancher.choose(relaxed.solution)
        if not splits:
            best.offer(relaxed, self._relaxation.model)
        branch = node.branch.narrowed(relaxed.prices, best.to_beat)
        return [self._node(relaxed.value, self._brancher.half(branch, s), s) for s in splits]

    def _node(self, bound: float, branch: Branch, split: BranchDecision | None = None) -> Node:
        return Node((-bound, next(self._ticks)), bound, branch, split)
