"""Solving on the solve queue, as the web process must."""

from fpldata.errors import GameError
from fpldata.game import Record
from fpldata.jobs import Job, JobMonitor, JobRunner
from fpldata.planner.advice import Solver
from fpldata.planner.problem import Plan, Problem, SolveStatus
from fpldata.planner.sensitivity import Sensitivity, measure_sensitivity
from fpldata.planner.solver.search import OutOfTime, solve
from fpldata.planner.solver.work_budget import SOLVE_SECONDS, WorkBudget, full_work

TOO_HARD = "The planner found no plan in its time. Ask for fewer gameweeks, chips or wishes."


class SolveRequest(Record, frozen=True, kw_only=True):
    problem: Problem
    work: float
    seconds: float


class SolveOutcome(Record, frozen=True, kw_only=True):
    plan: Plan | None = None  # None if there is none, or if time ran out first.
    out_of_time: bool = False


def solve_problem(request: SolveRequest, monitor: JobMonitor) -> SolveOutcome:
    budget = WorkBudget(request.work, request.seconds, monitor.cancelled.is_set)
    try:
        plan = solve(request.problem, budget)
    except OutOfTime:
        return SolveOutcome(out_of_time=True)
    return SolveOutcome(plan=plan, out_of_time=bool(plan and plan.ending == SolveStatus.TIME_LIMIT))


# An answer that the clock cut short is not cached, as a quieter moment may better it.
SOLVE = Job(
    solve_problem, label="planner", timeout_seconds=30, cache_if=lambda o: not o.out_of_time
)


class SensitivityRequest(Record, frozen=True, kw_only=True):
    problem: Problem
    plan: Plan


def analyze_sensitivity(request: SensitivityRequest, monitor: JobMonitor) -> Sensitivity:
    def report(progress: float) -> None:
        monitor.progress = progress

    return measure_sensitivity(request.problem, request.plan, report, monitor.cancelled.is_set)


MEASURE_SENSITIVITY = Job(analyze_sensitivity, label="planner", timeout_seconds=45)


def queue_solver(runner: JobRunner) -> Solver:
    async def solve_on_queue(problem: Problem, share: float) -> Plan | None:
        request = SolveRequest(
            problem=problem, work=share * full_work(problem), seconds=SOLVE_SECONDS
        )
        outcome = await runner.run(SOLVE, request)
        if outcome.out_of_time and not outcome.plan:
            raise GameError(TOO_HARD)
        return outcome.plan

    return solve_on_queue
