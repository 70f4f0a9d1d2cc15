"""Advice is several solves: the best plan, those to weigh it against, or why there is none."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass

from msgspec.structs import replace

from fpldata.planner.problem import Constraint, Plan, Problem, Quota
from fpldata.planner.valuation import do_nothing

Solve = Callable[[Problem, float], Awaitable[Plan | None]]

# Shares of the full work. Most of that goes on the proof, which a rival can do without.
MAIN_WORK = 1.0
SIDE_WORK = 0.2
ANY_PLAN = 0.0
NEAR_TIE_POINTS = 0.5


class Impossible(Exception):
    """These wishes cannot all be granted, though without any one of them the others can."""

    def __init__(self, wishes: Collection[Constraint]) -> None:
        self.wishes = wishes


@dataclass(frozen=True)
class Advice:
    best: Plan
    others: list[Plan]  # Best first.
    idle: Plan | None  # No move and no further chip. None if there is no squad yet.
    unwished: Plan | None  # The best plan without the wishes, if they cost anything.


async def advise(solve: Solve, problem: Problem, week: int = 0) -> Advice:
    """The other plans differ from the best in this week."""
    problem, best = await best_plan(solve, problem)
    alike = with_chips_of(problem, best)
    plans = [best, await solve(alike.wishing(unlike(problem, best, week)), SIDE_WORK)]
    if not week and may_roll(problem, best) and not any(plan and is_roll(plan) for plan in plans):
        plans.append(await solve(rolling(alike), SIDE_WORK))
    # A search that stopped at its limit can be beaten by one of the narrower ones.
    best, *others = sorted(filter(None, plans), key=lambda plan: -round(plan.value, 6))
    unwished = await solve(replace(problem, wishes=()), MAIN_WORK) if problem.wishes else None
    costly = unwished and unwished.value > best.value + 0.05
    idle = do_nothing(problem) if problem.selling_tenths else None
    return Advice(best, others, idle, unwished if costly else None)


async def best_plan(
    solve: Solve, problem: Problem, share: float = MAIN_WORK
) -> tuple[Problem, Plan]:
    """With the problem that it solves, which allows more hits if the wishes need them."""
    for attempt in (problem, replace(problem, max_hits=problem.rules.squad_size)):
        if plan := await solve(attempt, share):
            return attempt, plan
    raise Impossible(await conflict_in(solve, attempt))


async def conflict_in(solve: Solve, problem: Problem) -> list[Constraint]:
    """Each wish is dropped in turn, and stays dropped if there is still no plan."""
    needed = list(problem.wishes)
    for wish in problem.wishes:
        rest = [other for other in needed if other is not wish]
        if await solve(replace(problem, wishes=tuple(rest)), ANY_PLAN) is None:
            needed = rest
    return needed


def with_chips_of(problem: Problem, plan: Plan) -> Problem:
    """Rivals play the same chips in the same weeks, so that they differ in their moves."""
    played = (
        replace(option, weeks=(week,), forced=True)
        for option in problem.chips
        for week in option.weeks
        if plan.weeks[week].chip == option.chip
    )
    return replace(problem, chips=tuple(played))


def unlike(problem: Problem, plan: Plan, week: int) -> Constraint:
    """A week that lacks at least one of the plan's own choices."""
    chosen = plan.weeks[week]
    wished = {id_ for wish in problem.wishes if wish.covers(week) for id_ in wish.own_ids}
    # In a whole new squad, another substitute would be no alternative worth the name.
    choices = (
        chosen.lineup.starters if problem.is_unlimited(week, chosen.chip) else chosen.bought_ids
    )
    ids = sorted(set(choices) - wished or chosen.squad_ids)
    return Constraint(
        first_week=week, last_week=week, quotas=(Quota(ids=tuple(ids), most=len(ids) - 1),)
    )


def is_roll(plan: Plan) -> bool:
    return not plan.weeks[0].bought_ids


def may_roll(problem: Problem, plan: Plan) -> bool:
    return not problem.is_unlimited(0, plan.weeks[0].chip)


def rolling(problem: Problem) -> Problem:
    """No move for the coming deadline, and the best ones after it."""
    return problem.wishing(
        Constraint(last_week=0, max_moves=0, own_ids=tuple(problem.selling_tenths))
    )
