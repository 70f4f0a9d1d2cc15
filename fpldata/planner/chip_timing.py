"""What a chip gains in each gameweek, with the plan's other chips where the plan has them."""

from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from fpldata.advice.ties import is_near_tie
from fpldata.game import Chip
from fpldata.planner.advice import SIDE_WORK, Advice, with_chips_of
from fpldata.planner.chips import ChipPlacement, require_held
from fpldata.planner.problem import ChipOption, HeldChip, Plan, PlannedWeek, Problem
from fpldata.planner.service import Planner


class ChipTrial(NamedTuple):
    gameweek: int
    gain: float  # Over never playing it.
    week: PlannedWeek | None = None  # None beyond the plan's weeks, where the gain is rough.
    displaces: Chip | None = None  # The chip that the plan has in this gameweek.


@dataclass(frozen=True)
class ChipTiming:
    advice: Advice
    held: HeldChip
    worth: float  # If it is kept beyond the plan's weeks.
    placement: ChipPlacement | None  # The plan's. None if its constraints rule the chip out.
    trials: list[ChipTrial]

    @property
    def best_gameweek(self) -> int | None:
        return self.placement.gameweek if self.placement else None

    @property
    def near_tie(self) -> bool:
        """Also if a week that the plan did not try comes out a little ahead."""
        gains: dict[int | None, float] = {trial.gameweek: trial.gain for trial in self.trials}
        if self.held.unannounced_value:
            gains[None] = self.held.unannounced_value
        best = gains.pop(self.best_gameweek, None)
        return best is not None and any(g > best or is_near_tie(best, g) for g in gains.values())


async def time_chip(planner: Planner, chip: Chip, horizon: int | None = None) -> ChipTiming:
    """Over `horizon` gameweeks, or the rest of its window. The verdict is always the plan's."""
    planner = planner.holding(chip)
    # A set of chips that opens later is another chip, and no reason to hold this one.
    held = require_held(await planner.build_problem(), planner.squad, chip)
    advice = await planner.plan()
    problem, placements = advice.problem, advice.placements
    option = problem.chip_option(chip, min(held.values) - problem.first_gameweek)
    own = (p for p in placements if (p.chip, p.last_gameweek) == (chip, held.last_gameweek))
    placement = next(own, None)
    placed = {each.gameweek: each for each in placements}
    last = problem.first_gameweek + horizon - 1 if horizon else held.last_gameweek
    without, trials = await value_without(planner, advice, option), []
    for gameweek, estimate in held.values.items():
        there, week = placed.get(gameweek), gameweek - problem.first_gameweek
        displaces = there.chip if there and there is not placement else None
        if gameweek > last and (displaces or not there):
            continue
        if gameweek not in problem.gameweeks:
            trials.append(ChipTrial(gameweek, estimate, displaces=displaces))
        elif plan := await try_chip(planner, advice, option, week):
            trials.append(ChipTrial(gameweek, plan.value - without, plan.weeks[week], displaces))
    return ChipTiming(advice, held, option.worth, placement, trials)


async def try_chip(planner: Planner, advice: Advice, option: ChipOption, week: int) -> Plan | None:
    if advice.best.week_of(option) == week:
        return advice.best
    return await planner.solve(with_chip_moved(advice, option, week), SIDE_WORK)


async def value_without(planner: Planner, advice: Advice, option: ChipOption) -> float:
    """The plan's value if the chip were never played, not even after its last week."""
    plan = None
    if advice.best.week_of(option) is not None:
        plan = await planner.solve(with_chip_moved(advice, option, None), SIDE_WORK)
    dated_cost = sum(c.cost for c in advice.problem.constraints if c.chip == option.chip)
    return (plan or advice.best).value + dated_cost - option.worth


def with_chip_moved(advice: Advice, option: ChipOption, week: int | None) -> Problem:
    """To that week, or out of the plan. A chip that it displaces may go wherever is best."""
    problem, plan = advice.problem, advice.best
    displaced = [
        other
        for other in problem.chips
        if other != option and week is not None and plan.week_of(other) == week
    ]
    freed = {option.chip, *(other.chip for other in displaced)}
    constraints = (
        replace(each, avoid_chips=tuple(c for c in each.avoid_chips if c != option.chip))
        for each in problem.constraints
        if each.chip not in freed
    )
    others = replace(problem, chips=tuple(other for other in problem.chips if other != option))
    moved = () if week is None else (option.forced_in(week),)
    chips = (*moved, *with_chips_of(others, plan, displaced).chips)
    return replace(problem, chips=chips, constraints=tuple(constraints))
