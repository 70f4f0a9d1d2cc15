"""Solve problem files with the planner, and write each plan with the seconds that it took."""

import argparse
import json
from pathlib import Path

from benchmarks.planner.timing import read_instance, timed
from tests.planner.baseline import solve_plainly


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.planner", description=__doc__)
    parser.add_argument("instances", metavar="INSTANCE", type=Path, nargs="+")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True)
    parser.add_argument("--baseline", metavar="SECONDS", type=float, help="Run the plain MILP too.")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for path in options.instances:
        if not path.is_file():
            parser.error(f"There is no file {path}.")
        instance = read_instance(path)
        solved = timed(instance)
        result = vars(solved)
        line = f"{instance['name']}: {solved.value:.3f}, {solved.seconds:.2f} s, {solved.ending}"
        if options.baseline:
            plain = solve_plainly(instance, options.baseline)
            result = result | {"baseline": vars(plain)}
            line += f"; plain MILP {plain.against(solved.value)}"
        (options.out / f"{Path(instance['name']).name}.json").write_text(json.dumps(result))
        print(line)


if __name__ == "__main__":
    main()
