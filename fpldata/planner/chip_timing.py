"""What a chip gains: the best plan that plays it in a week, less the best plan without it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from fpldata.advice.ties import is_near_tie
from fpldata.game import Chip
from fpldata.planner.problem import ChipOption, Constraint, PlannedWeek, Problem
from fpldata.planner.request import PlanRequest
from fpldata.planner.service import Planner
from fpldata.planner.valuation import do_nothing

CHIP_HORIZON = 8
TRIAL_WORK = 0.08  # A share of the full work, as there is a solve for every week.


class ChipTrial(NamedTuple):
    week: PlannedWeek  # The one in which it is played.
    gain: float


@dataclass(frozen=True)
class ChipTiming:
    problem: Problem
    option: ChipOption
    trials: list[ChipTrial]
    best_gameweek: int | None  # None if it is better kept.
    near_tie: bool


async def time_chip(planner: Planner, chip: Chip, horizon: int = CHIP_HORIZON) -> ChipTiming:
    problem = planner.build_problem(PlanRequest(horizon=horizon))
    # A set of chips that opens later is another chip, and no reason to hold this one.
    option = open_chip(problem, planner.squad.chips_played, chip)[0]
    trials = await try_chip(planner, problem, map(option.forced_in, option.weeks))
    gains: dict[int | None, float] = {None: option.worth} if option.worth else {}
    gains |= {trial.week.gameweek: trial.gain for trial in trials}
    best, *others = sorted(gains, key=lambda gameweek: -round(gains[gameweek], 1))
    near_tie = any(is_near_tie(gains[best], gains[other]) for other in others)
    return ChipTiming(problem, option, trials, best, near_tie)


async def try_chip(
    planner: Planner,
    problem: Problem,
    plays: Iterable[ChipOption],
    constraints: Sequence[Constraint] = (),
) -> list[ChipTrial]:
    """Each play is forced in one week. The constraints bind only the plans that make it."""
    problem = undiscounted(problem)
    without = await planner.solve(problem, 2 * TRIAL_WORK) or do_nothing(problem)
    trials = []
    for play in plays:
        played = replace(problem, chips=(*problem.chips, play)).with_constraints(*constraints)
        if plan := await planner.solve(played, TRIAL_WORK):
            trials.append(ChipTrial(plan.weeks[play.weeks[0]], plan.value - without.value))
    return trials
