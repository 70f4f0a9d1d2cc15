"""Solve problem files with the planner, and write each plan with the seconds that it took."""

import argparse
import json
import time
from pathlib import Path

from benchmarks.planner.instances import read_problem, write_plan
from fpldata.planner.effort import Effort, full_work
from fpldata.planner.search import solve


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.planner", description=__doc__)
    parser.add_argument("instances", metavar="INSTANCE", type=Path, nargs="+")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for path in options.instances:
        instance = json.loads(path.read_text(encoding="utf-8"))
        started = time.perf_counter()
        plan = solve(problem := read_problem(instance), Effort(full_work(problem)))
        result = {"plan": write_plan(plan), "seconds": time.perf_counter() - started}
        (options.out / f"{instance['name']}.json").write_text(json.dumps(result))


if __name__ == "__main__":
    main()
