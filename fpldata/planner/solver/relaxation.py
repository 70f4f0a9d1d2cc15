"""The LP relaxation: the best plan if players could be owned in fractions, so a bound on all.

It is solved by column generation. The simplex sees a few hundred of a model's tens of thousands of
columns, and pricing adds any others that would improve it, or proves that none would.
"""

from dataclasses import dataclass, replace

import numpy as np

from fpldata.game import Position
from fpldata.planner.solver.highs_lp import HighsLp
from fpldata.planner.solver.model import MilpModel
from fpldata.planner.solver.pricing import LagrangianBound, price
from fpldata.planner.solver.program import Floats, Indices, Mask, Program
from fpldata.planner.solver.work_budget import WorkBudget

TOLERANCE = 1e-6
NEWCOMERS = 12  # Players admitted at a time, once the first prices are known.
OVERSHOOT = 0.5  # Duals from well past the value to beat usually dismiss a branch at one pricing.
RAY_STEPS = (3, 30, 300, 3e4)


@dataclass(frozen=True)
class Branch:
    """A part of the search: the columns that may be used, and those that must be."""

    allowed: Mask
    required: Mask

    @classmethod
    def whole(cls, program: Program) -> "Branch":
        return cls(program.upper > 0, (program.lower > 0) & (program.upper <= 1))

    def without(self, columns: Indices) -> "Branch":
        allowed = self.allowed.copy()
        allowed[columns] = False
        return Branch(allowed, self.required)

    def requiring(self, columns: Indices) -> "Branch":
        required = self.required.copy()
        required[columns] = True
        return Branch(self.allowed, required)

    def narrowed(self, prices: LagrangianBound, beat: float) -> "Branch":
        """Reduced-cost fixing: without the columns that no better plan can use."""
        hopeful = prices.reduced_costs < prices.bound - beat
        return Branch(self.allowed & (hopeful | self.required), self.required)


@dataclass(frozen=True)
class Relaxed:
    value: float
    solution: Floats
    prices: LagrangianBound


class Relaxation:
    """Of one branch and any branch within it, starting from the columns that are wanted."""

    def __init__(self, model: MilpModel, root: Branch, wanted: Mask, budget: WorkBudget) -> None:
        self.model, self.root, self._loaded, self._budget = model, root, root, budget
        lower, upper = (
            np.maximum(model.program.lower, root.required),
            model.program.upper * root.allowed,
        )
        self._lp = HighsLp(replace(model.program, lower=lower, upper=upper), budget)
        self._lp.add_columns(wanted | (model.players < 0))

    def solve(self, branch: Branch, beat: float) -> Relaxed | None:
        """None if nothing in the branch beats the value given."""
        self._load(branch)
        while True:
            value = self._lp.solve(beat - OVERSHOOT)
            prices, missing = self._price(branch, beat)
            if prices.bound <= beat:
                return None
            if value is not None and (prices.bound - value < 10 * TOLERANCE or not missing.any()):
                return self._read(value, prices) if value > beat else None
            if not missing.any():
                return None
            self._lp.add_columns(missing if branch is self.root else self._best_of(missing, prices))

    def _price(self, branch: Branch, beat: float) -> tuple[LagrangianBound, Mask]:
        """The prices, and the columns on players' best paths that the simplex lacks."""
        lp, duals = self._lp, self._lp.duals()
        trials = [duals + s * lp.ray() for s in RAY_STEPS] if lp.infeasible else [duals]
        for trial in trials:
            self._budget.count_pricing(len(branch.allowed))
            prices = price(self.model, trial, branch.allowed, branch.required)
            missing = (prices.reduced_costs < TOLERANCE) & branch.allowed & ~lp.has_column
            if prices.bound <= beat or missing.any():
                break
        return prices, missing

    def _best_of(self, missing: Mask, prices: LagrangianBound) -> Mask:
        players = np.unique(self.model.players[missing])
        chosen = np.zeros(len(prices.merits), bool)
        chosen[players[np.argsort(-prices.merits[players], kind="stable")[:NEWCOMERS]]] = True
        return missing & chosen[self.model.players]

    def _load(self, branch: Branch) -> None:
        lp, program, loaded = self._lp, self.model.program, self._loaded
        columns = lp.columns
        allowed, required = branch.allowed[columns], branch.required[columns]
        changed = np.flatnonzero(
            (allowed != loaded.allowed[columns]) | (required != loaded.required[columns])
        )
        lower = np.maximum(program.lower[columns[changed]], required[changed])
        lp.set_bounds(changed, lower, program.upper[columns[changed]] * allowed[changed])
        self._loaded = branch

    def _read(self, value: float, prices: LagrangianBound) -> Relaxed:
        solution = np.zeros(len(self.root.allowed))
        solution[self._lp.columns] = self._lp.values()
        return Relaxed(value, solution, prices)


def likely_players(model: MilpModel) -> Mask:
    """Where pricing starts: the squad, those required, and the best at three prices of money."""
    candidates = model.candidates
    required = tuple(id_ for constraint in model.problem.constraints for id_ in constraint.own_ids)
    likely = candidates.owned | candidates.among(required)
    for position in Position:
        players = np.flatnonzero(candidates.playing(position))
        for points_per_tenth in (0.0, 0.03, 0.3):
            merit = candidates.points.mean(axis=0) - points_per_tenth * candidates.prices
            likely[players[np.argsort(-merit[players], kind="stable")[:4]]] = True
    return likely
