"""Which yes-or-no question to settle next: is he in the squad, is the chip played, or are there
at least so many moves this week?"""

from dataclasses import dataclass

import numpy as np

from fpldata.planner.solver.model import MilpModel
from fpldata.planner.solver.program import Floats
from fpldata.planner.solver.relaxation import TOLERANCE, Branch

CHIP_GUESS = 5.0
GUESS_WEIGHT = 0.3  # Of one observation.
MAX_LOSS = 5.0  # One hopeless answer must not decide every later choice.


@dataclass(frozen=True)
class BranchDecision:
    question: int
    answer: int  # 0 for no, 1 for yes.
    distance: float  # How far the fractional answer is from it.


class Brancher:
    """Pseudo-cost branching: ask the question whose earlier answers lowered the bound most."""

    def __init__(self, model: MilpModel) -> None:
        stages = model.chain + model.free_hits
        chips = [column for _, _, column in model.chip_columns]
        self._columns = np.concatenate([stage.squad for stage in stages] + chips)
        self._options = np.concatenate(
            [self._columns[:0], *(o.columns for o in model.moves.values())]
        )
        self._thresholds = [
            (options.columns[options.counts < least], options.columns[options.counts >= least])
            for options in model.moves.values()
            for least in range(1, options.counts.max() + 1)
        ]
        sums = [np.isin(self._options, enough) for _, enough in self._thresholds]
        self._sums = np.array(sums, float).reshape(len(sums), len(self._options))
        # Until a question has a record: chips matter most, then dear players, and early weeks.
        guesses = [(model.candidates.prices / 70) ** 2 * 0.8**step for step in range(len(stages))]
        guess = np.concatenate([*guesses, [CHIP_GUESS] * len(chips), [1] * len(sums)])
        self._counts = np.full((2, len(guess)), GUESS_WEIGHT)
        self._totals = self._counts * guess

    def record(self, split: BranchDecision, loss: float) -> None:
        self._totals[split.answer, split.question] += min(max(loss, 0), MAX_LOSS) / split.distance
        self._counts[split.answer, split.question] += 1

    def choose(self, solution: Floats) -> list[BranchDecision]:
        """Both answers to the best question, the likelier first. None if the solution is whole."""
        answers = np.concatenate([solution[self._columns], self._sums @ solution[self._options]])
        unsettled = np.flatnonzero(np.minimum(answers, 1 - answers) > TOLERANCE)
        if not len(unsettled):
            return []
        distances = np.array([answers[unsettled], 1 - answers[unsettled]])
        losses = self._totals[:, unsettled] / self._counts[:, unsettled] * distances
        index = np.argmax(np.maximum(losses, 1e-3).prod(axis=0))
        order = np.argsort(losses[:, index], kind="stable").tolist()
        return [
            BranchDecision(unsettled[index], answer, distances[answer, index]) for answer in order
        ]

    def half(self, branch: Branch, split: BranchDecision) -> Branch:
        if (threshold := split.question - len(self._columns)) >= 0:
            return branch.without(self._thresholds[threshold][1 - split.answer])
        column = self._columns[[split.question]]
        return branch.requiring(column) if split.answer else branch.without(column)
