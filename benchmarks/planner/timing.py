"""One problem file through the planner, timed from the parsed file to the finished plan."""

import json
import time
from dataclasses import dataclass
from pathlib import Path

from fpldata.planner.problem import SolveStatus
from fpldata.planner.solver.search import solve
from fpldata.planner.solver.work_budget import WorkBudget, full_work
from tests.planner.instances import Json, read_problem, write_plan


@dataclass(frozen=True)
class Timed:
    plan: list[Json]
    value: float
    ending: SolveStatus
    seconds: float
    cpu_seconds: float


def read_instance(path: Path) -> Json:
    return json.loads(path.read_text(encoding="utf-8"))


def timed(instance: Json, share: float = 1.0) -> Timed:
    started, cpu_started = time.perf_counter(), time.process_time()
    problem = read_problem(instance)
    effort = WorkBudget(share * full_work(problem))
    effort.seconds *= share
    if (plan := solve(problem, effort)) is None:
        raise SystemExit(f"{instance['name']} has no legal plan.")
    weeks = write_plan(plan)
    seconds = time.perf_counter() - started, time.process_time() - cpu_started
    return Timed(weeks, plan.value, plan.ending, *seconds)
