"""The search among plans that share their wildcard and Free Hit weeks."""

from functools import cached_property

import numpy as np

from fpldata.planner.beam import Beam
from fpldata.planner.branching import Best, Tree
from fpldata.planner.effort import Effort
from fpldata.planner.model import Model
from fpldata.planner.program import Indices, Mask
from fpldata.planner.relaxation import TOLERANCE, Branch, Relaxation, Relaxed, likely_players
from fpldata.planner.splits import Splitter

WIDTHS = (40, 350, 1500)  # Of the beam, guess by guess.
LIKELY_LOSS = 0.1  # The simplex starts with the columns that lose less.
NODES_TO_COMPLETE = 40


class Lane:
    def __init__(self, model: Model, top: Relaxed, best: Best, effort: Effort) -> None:
        self.model, self._top, self._best, self._effort = model, top, best, effort
        self._root, self._splitter = Branch.whole(model.program), Splitter(model)
        self._tree: Tree | None = None
        self._widths = iter(WIDTHS)
        self._guessed: set[frozenset[int]] = set()
        if not self._splitter.choose(top.solution):
            best.offer(top, model)

    @classmethod
    def opened(cls, model: Model, best: Best, effort: Effort) -> "Lane | None":
        """None if even with fractions of players it has nothing better."""
        effort.count_building(len(model.program.cost))
        root = Branch.whole(model.program)
        relaxation = Relaxation(model, root, likely_players(model)[model.players], effort)
        top = relaxation.solve(root, best.to_beat)
        return cls(model, top, best, effort) if top else None

    @property
    def bound(self) -> float:
        return self._tree.bound if self._tree else self._top.value

    @property
    def settled(self) -> bool:
        return self.bound <= self._best.to_beat

    def guess(self) -> None:
        """Try the beam's squads. The model settles the rest: Free Hits, and the other chips."""
        width = next(self._widths, None)
        if width is None or len(self.model.chain) == 1:
            return
        columns = self._beam.search(width, self._must_stop)
        if columns is None or (key := frozenset(columns.tolist())) in self._guessed:
            return
        self._guessed.add(key)
        others = np.setdiff1d([stage.squad for stage in self.model.chain[1:]], columns)
        if self._root.allowed[columns].all() and not self._root.required[others].any():
            tree = self._plant(self._root.requiring(columns).without(others), columns)
            tree.step()  # Even past the limit, or the beam's work would be lost.
            self._grow(tree, NODES_TO_COMPLETE)

    def prove(self, nodes: int) -> None:
        if self._tree is None:
            self._tree = self._plant(self._root.narrowed(self._top.prices, self._best.value))
        self._grow(self._tree, nodes)

    @cached_property
    def _beam(self) -> Beam:
        return Beam(self.model, self._top.solution, self._top.prices, self._effort)

    def _plant(self, root: Branch, squad_columns: Indices | None = None) -> Tree:
        model, top = self.model, self._top
        wanted = (top.prices.losses < LIKELY_LOSS) | (top.solution > TOLERANCE)
        if squad_columns is not None:
            wanted = np.isin(model.players, model.players[squad_columns]) | (
                wanted & self._on_free_hit()
            )
        elif self._best.model is model:
            wanted |= self._best.solution > TOLERANCE
        return Tree(
            Relaxation(model, root, wanted, self._effort), top.value, self._splitter, self._best
        )

    def _on_free_hit(self) -> Mask:
        columns = np.zeros(len(self.model.players), bool)
        for stage in self.model.free_hits:
            columns[stage.squad] = columns[stage.roles] = True
        return columns

    def _grow(self, tree: Tree, nodes: int) -> None:
        for _ in range(nodes):
            if tree.settled or self._must_stop():
                return
            tree.step()

    def _must_stop(self) -> bool:
        return self._effort.must_stop(has_plan=self._best.model is not None)
