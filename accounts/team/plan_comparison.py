"""Saved plans on one scale: today's forecast, the same gameweeks and the same measure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from accounts.team.constraints import build_request, split_request
from accounts.team.plan_checks import PlanBreak, check_saved_plan
from accounts.team.plans import PlanRecord, SavedPlan
from fpldata.advice.transfers import DEFAULT_HORIZON
from fpldata.game import Chip
from fpldata.planner.advice import MAIN_WORK, Impossible, best_plan, rank_of
from fpldata.planner.problem import Constraint, Plan, Problem
from fpldata.planner.request import PlanRequest
from fpldata.planner.service import Planner
from fpldata.planner.valuation import do_nothing


@dataclass(frozen=True)
class ValuedPlan:
    saved: SavedPlan | None  # None for the best plan today, under the standing constraints.
    plan: Plan
    gain: float  # Over doing nothing, as `Advice.gain` is.
    breaks: Sequence[PlanBreak] = ()
    is_replanned: bool = False  # Its own moves cannot be made, so these are the best like them.


@dataclass(frozen=True)
class PlanComparison:
    plans: list[ValuedPlan]  # Best first.
    impossible: list[tuple[SavedPlan, str]]  # Each with the reason.


async def compare_saved_plans(planner: Planner, saved: Sequence[SavedPlan]) -> PlanComparison:
    """A plan that ends before the others goes on with the best moves from there."""
    first = planner.squad.gameweek
    lengths = (len(each.record.weeks_from(first)) for each in saved)
    horizon = max([DEFAULT_HORIZON, planner.request.horizon_from(first), *lengths])
    problem, best = await best_plan(
        planner.solve, await planner.build_problem(PlanRequest(horizon=horizon))
    )
    idle = do_nothing(problem).value
    plans, impossible = [], []
    for each in saved:
        breaks = check_saved_plan(planner.forecast.snapshot, planner.team, each.record)
        try:
            plan, is_replanned = await carry_on(planner, each.record, breaks, horizon)
        except Impossible as reason:
            impossible.append((each, str(reason)))
        else:
            plans.append(ValuedPlan(each, plan, plan.value - idle, breaks, is_replanned))
    plans.append(ValuedPlan(None, best, best.value - idle))
    return PlanComparison(sorted(plans, key=lambda each: rank_of(each.plan)), impossible)


async def carry_on(
    planner: Planner, record: PlanRecord, breaks: Sequence[PlanBreak], horizon: int
) -> tuple[Plan, bool]:
    """The plan from the coming deadline on, and whether its moves had to be planned again."""
    snapshot, squad = planner.forecast.snapshot, planner.squad
    asked = split_request(record.request, record.squad)
    request = build_request((c for c in asked if not c.lapse_reason(snapshot, squad)), squad)
    planner = replace(planner, request=request)
    problem = await planner.build_problem(PlanRequest(horizon=horizon))
    if not any(each.blocks_moves for each in breaks):
        hits = max([problem.max_hits, *(week.hits for week in record.weeks)])
        pinned = structs.replace(problem, max_hits=hits).with_constraints(*pin(problem, record))
        if plan := await planner.solve(pinned, MAIN_WORK):
            return plan, False
    return (await best_plan(planner.solve, problem))[1], True


def pin(problem: Problem, record: PlanRecord) -> Iterator[Constraint]:
    """Each week's squad and chip, as saved."""
    for week in record.weeks_from(problem.first_gameweek):
        n = week.gameweek - problem.first_gameweek
        others = tuple(chip for chip in Chip if chip != week.chip)
        yield Constraint(
            first_week=n, last_week=n, own_ids=week.squad_ids, chip=week.chip, avoid_chips=others
        )
