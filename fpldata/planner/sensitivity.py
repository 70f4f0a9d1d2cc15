"""Sensitivity analysis: solve a plan again and again, each time with the forecast revised.

Each player's points are scaled as forecasts have really been revised from one deadline to the
next. One draw moves all of his weeks together, and players are drawn independently.
"""

from collections import Counter
from collections.abc import Callable
from heapq import nlargest
from math import inf

import numpy as np
from msgspec.structs import replace

from fpldata.game import Chip, Record
from fpldata.planner.problem import Candidate, Plan, Problem
from fpldata.planner.solver.search import solve
from fpldata.planner.solver.work_budget import WorkBudget
from fpldata.rules.chips import TRANSFER_CHIPS
from fpldata.snapshot import grouped

# A new forecast over the old, in twenty equally likely slices, for a match 0, 1, 2, and 3 or more
# gameweeks ahead. From `benchmarks.planner.revisions` on 2023-24 and 2024-25.
# fmt: off
REVISIONS = np.array([
    [0.17, 0.78, 0.92, 0.97, 0.99, 1.00, 1.01, 1.02, 1.03, 1.03,
     1.04, 1.05, 1.06, 1.07, 1.08, 1.09, 1.11, 1.13, 1.18, 1.29],
    [0.49, 0.86, 0.92, 0.95, 0.97, 0.99, 1.00, 1.00, 1.01, 1.02,
     1.02, 1.03, 1.04, 1.04, 1.05, 1.07, 1.08, 1.10, 1.14, 1.23],
    [0.53, 0.87, 0.93, 0.95, 0.97, 0.98, 0.99, 1.00, 1.01, 1.02,
     1.02, 1.03, 1.04, 1.04, 1.05, 1.06, 1.08, 1.10, 1.12, 1.21],
    [0.63, 0.88, 0.92, 0.95, 0.97, 0.98, 0.99, 1.00, 1.00, 1.01,
     1.02, 1.02, 1.03, 1.04, 1.05, 1.06, 1.07, 1.09, 1.12, 1.19],
])
# fmt: on
MAX_SOLVES = 60
TOTAL_WORK = 4.0
MIN_SOLVE_WORK = 0.01  # The search then stops at its first good plan.
SHORTLIST = 25  # Of each position: by points now, in all, and for the money.


class FirstMove(Record, frozen=True, kw_only=True):
    """What a plan does for the coming deadline. One new squad counts the same as another."""

    chip: Chip | None = None
    sold_ids: tuple[int, ...] = ()
    bought_ids: tuple[int, ...] = ()

    @classmethod
    def of(cls, problem: Problem, plan: Plan) -> "FirstMove":
        week = plan.weeks[0]
        if problem.is_unlimited(0, week.chip):
            return cls(chip=week.chip)
        return cls(chip=week.chip, sold_ids=week.sold_ids, bought_ids=week.bought_ids)


class Sensitivity(Record, frozen=True, kw_only=True):
    """Counts of solves, the commonest first."""

    solves: int
    wins: list[tuple[FirstMove, int]]
    sales: list[tuple[int, int]]  # By player id.
    purchases: list[tuple[int, int]]


def measure_sensitivity(
    problem: Problem,
    plan: Plan,
    on_progress: Callable[[float], object] = lambda progress: None,
    is_unwanted: Callable[[], bool] = lambda: False,
) -> Sensitivity:
    """`plan` is the problem's best. The draws are seeded, so the answer is always the same."""
    problem, random = narrow_problem(problem, plan), np.random.default_rng(0)
    plans: list[Plan] = []
    done = 0.0
    while len(plans) < MAX_SOLVES and done < TOTAL_WORK and not is_unwanted():
        budget = WorkBudget(MIN_SOLVE_WORK, seconds=inf)
        # A revision changes no price or rule, so there is always a plan.
        plans.append(solve(revise(problem, random), budget) or plan)
        done += budget.done
        on_progress(min(1.0, max(len(plans) / MAX_SOLVES, done / TOTAL_WORK)))
    firsts = [each.weeks[0] for each in plans]
    return Sensitivity(
        solves=len(plans),
        wins=Counter(FirstMove.of(problem, each) for each in plans).most_common(),
        sales=Counter(i for week in firsts for i in week.sold_ids).most_common(),
        purchases=Counter(i for week in firsts for i in week.bought_ids).most_common(),
    )


def revise(problem: Problem, random: np.random.Generator) -> Problem:
    leads = np.minimum(np.arange(problem.horizon), len(REVISIONS) - 1)
    slices = random.integers(REVISIONS.shape[1], size=len(problem.candidates))
    points = np.array([each.points for each in problem.candidates]) * REVISIONS[leads][:, slices].T
    revised = zip(problem.candidates, points.tolist(), strict=True)
    return replace(problem, candidates=tuple(replace(c, points=tuple(p)) for c, p in revised))


def narrow_problem(problem: Problem, plan: Plan) -> Problem:
    """For speed: fewer players, and a later Wildcard or Free Hit stays where the plan has it.

    Whether to play one now stays open, if the plan weighed that.
    """
    chips = []
    for option in problem.apply_chip_constraints().chips:
        week = plan.week_of(option)
        if option.chip not in TRANSFER_CHIPS or option.forced:
            chips.append(option)
        elif week is not None and week > 0 and 0 not in option.weeks:
            chips.append(option.forced_in(week))
        elif 0 in option.weeks:
            later = [week] if week else option.weeks[1:2]
            chips.append(replace(option, weeks=(0, *later), spare_weeks=()))
    ids = shortlist_ids(problem) | {i for week in plan.weeks for i in week.squad_ids}
    candidates = tuple(each for each in problem.candidates if each.id in ids)
    return replace(problem, chips=tuple(chips), candidates=candidates)


def shortlist_ids(problem: Problem) -> set[int]:
    ids = set(problem.selling_tenths)
    for players in grouped(problem.candidates, lambda each: each.position).values():
        ranks: list[Callable[[Candidate], float]] = [
            lambda each: each.points[0],
            lambda each: sum(each.points),
            lambda each: sum(each.points) / each.price_tenths,
        ]
        ids.update(each.id for rank in ranks for each in nlargest(SHORTLIST, players, key=rank))
    return ids
