"""The search among plans that share their wildcard and Free Hit weeks."""

import numpy as np

from fpldata.game import Chip
from fpldata.planner.solver.beam import guess_squads
from fpldata.planner.solver.branching import Incumbent, Tree
from fpldata.planner.solver.model import MilpModel
from fpldata.planner.solver.program import Indices, Mask
from fpldata.planner.solver.pseudocost import Brancher
from fpldata.planner.solver.relaxation import TOLERANCE, Branch, Relaxation, Relaxed, likely_players
from fpldata.planner.solver.work_budget import WorkBudget

WIDTHS = (120, 900, 1500)  # Of the beam, guess by guess.
LIKELY_COST = 0.1  # The simplex starts with the columns whose reduced cost is less.
NODES_TO_TRY = 20


class ChipScenarioSearch:
    def __init__(
        self,
        relaxation: Relaxation,
        root: Branch,
        root_lp: Relaxed,
        best: Incumbent,
        budget: WorkBudget,
    ) -> None:
        self.model, self._relaxation = relaxation.model, relaxation
        self._root, self._root_lp = root, root_lp
        self._best, self._budget, self._brancher = best, budget, Brancher(self.model)
        self._tree: Tree | None = None
        self._widths = iter(WIDTHS)
        self._guessed: set[bytes] = set()
        if not self._brancher.choose(root_lp.solution):
            best.offer(root_lp, self.model)

    @classmethod
    def opened(
        cls, model: MilpModel, best: Incumbent, budget: WorkBudget
    ) -> "ChipScenarioSearch | None":
        """None if even with fractions of players it has nothing better."""
        budget.count_building(len(model.program.cost))
        root = Branch.whole(model.program)
        relaxation = Relaxation(model, root, likely_players(model)[model.players], budget)
        root_lp = relaxation.solve(root, best.to_beat)
        return cls(relaxation, root, root_lp, best, budget) if root_lp else None

    def divided(self) -> "list[ChipScenarioSearch] | None":
        """With the Bench Boost in its likeliest week, and without. None if that is settled.

        Spread over several weeks, the chip earns far more than it can, and misleads the beam.
        """
        weeks = [c for _, chip, c in self.model.chip_columns if chip == Chip.BENCH_BOOST]
        unsettled = [
            c for c in weeks if self._root_lp.solution[c] > TOLERANCE and not self._root.required[c]
        ]
        if not unsettled or len(weeks) == 1:
            return None
        column = max(unsettled, key=lambda c: self._root_lp.solution[c].sum())
        halves = self._root.requiring(column), self._root.without(column)
        root_lps = ((half, self._relaxation.solve(half, self._best.to_beat)) for half in halves)
        return [
            ChipScenarioSearch(self._relaxation, half, root_lp, self._best, self._budget)
            for half, root_lp in root_lps
            if root_lp
        ]

    @property
    def bound(self) -> float:
        return self._tree.bound if self._tree else self._root_lp.value

    @property
    def settled(self) -> bool:
        return self.bound <= self._best.to_beat

    def guess(self) -> None:
        """Try the beam's squads, a wider beam's each time."""
        width = next(self._widths, None)
        if width is None or not self.model.choices:
            return
        columns = guess_squads(self.model, self._root_lp, width, self._budget, self._must_stop)
        if columns is not None and columns.tobytes() not in self._guessed:
            self._guessed.add(columns.tobytes())
            self._try(columns)

    def prove(self, nodes: int) -> None:
        if self._tree is None:
            root_lp, best = self._root_lp, self._best
            wanted = (root_lp.prices.reduced_costs < LIKELY_COST) | (root_lp.solution > TOLERANCE)
            if best.model is self.model:
                wanted |= best.solution > TOLERANCE
            self._tree = self._plant(self._root.narrowed(root_lp.prices, best.value), wanted)
        self._grow(self._tree, nodes)

    def _try(self, columns: Indices) -> None:
        """The model checks these squads, and finds their best weeks for the other two chips."""
        model, root = self.model, Branch.whole(self.model.program)
        others = np.setdiff1d([stage.squad for stage in model.choices], columns)
        if root.allowed[columns].all() and not root.required[others].any():
            wanted = np.isin(model.players, model.players[columns])
            tree = self._plant(root.requiring(columns).without(others), wanted)
            tree.step()  # Even past the limit, or the beam's work would be lost.
            self._grow(tree, NODES_TO_TRY)

    def _plant(self, root: Branch, wanted: Mask) -> Tree:
        relaxation = Relaxation(self.model, root, wanted, self._budget)
        return Tree(relaxation, self._root_lp.value, self._brancher, self._best)

    def _grow(self, tree: Tree, nodes: int) -> None:
        for _ in range(nodes):
            if tree.settled or self._must_stop():
                return
            tree.step()

    def _must_stop(self) -> bool:
        return self._budget.must_stop(has_plan=self._best.is_worth_giving)
