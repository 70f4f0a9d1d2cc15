"""The planner against its targets and a plain full MILP, with values from the outside checker."""

import argparse
import resource
import runpy
import statistics
from pathlib import Path

from benchmarks.planner.timing import Timed, read_instance, timed
from benchmarks.planner.variants import variants
from benchmarks.product import print_table
from tests.planner.baseline import solve_plainly
from tests.planner.instances import Json

SHARED = Path(__file__).resolve().parents[3] / "shared"
LONG_SEARCH = 10  # Times the usual work.


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.planner.targets", description=__doc__
    )
    parser.add_argument("--baseline", metavar="SECONDS", type=float, default=8, help="0 for none.")
    parser.add_argument("--seeds", type=int, nargs="+", help="Solve generated variants instead.")
    options = parser.parse_args()
    instances = [read_instance(path) for path in sorted(SHARED.glob("planner/*.json"))]
    if options.seeds:
        instances = [variant for seed in options.seeds for variant in variants(instances, seed)]
    results = [timed(instance) for instance in instances]
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    plan_value = runpy.run_path(str(SHARED / "tools/check_plan.py"))["plan_value"]
    rows = [
        row(instance, result, plan_value(instance, result.plan), options.baseline)
        for instance, result in zip(instances, results, strict=True)
    ]
    header = ["Problem", "Target", "Seconds", "CPU", "Short of best", "Ending", "Met", "Plain MILP"]
    print_table(header, rows)
    median = statistics.median(result.seconds for result in results)
    print(f"\nMedian {median:.3f} s (target 0.25). Peak memory {megabytes:.0f} MB (target 500).")


def row(instance: Json, result: Timed, value: float, baseline_seconds: float) -> list[object]:
    seconds, slack = 1, 0.001
    best = best_known(instance, result)
    return [
        instance["name"],
        f"{seconds} s, within {slack}",
        f"{result.seconds:.2f}",
        f"{result.cpu_seconds:.2f}",
        f"{round(best - value, 3) + 0.0:.3f}",
        result.ending,
        "yes" if result.seconds < seconds and value > best - slack else "NO",
        solve_plainly(instance, baseline_seconds).against(best) if baseline_seconds else "",
    ]


def best_known(instance: Json, result: Timed) -> float:
    """A variant has no known value, so one that was not proven is searched for much longer."""
    if "best_known" in instance:
        return instance["best_known"]["value"]
    return result.value if result.ending == "proven" else timed(instance, LONG_SEARCH).value


if __name__ == "__main__":
    main()
