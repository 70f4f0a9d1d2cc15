"""Whole seasons played on the default advice, beside the same advice with no chips.

python -m benchmarks.seasons [--runs 20] [--publish]

The points are an independent referee's. `--publish` writes them for the forecast's record page.
"""

import runpy
from argparse import ArgumentParser
from statistics import fmean

import msgspec

from benchmarks.product import print_table
from fpldata.forecast.archive import season_folders
from fpldata.game import Chip
from fpldata.planner.request import PlanRequest
from fpldata.replay.deadlines import forecast_deadlines
from fpldata.replay.play import play_seasons
from fpldata.replay.results import SHIPPED_RESULTS, ReplayResult
from tests.needs import shared_path

FITTED, UNTUNED = ("2023-24", "2024-25"), "2025-26"
TARGET = 2470  # For the mean of the fitted seasons.
SEED = 1  # Fitting used 100 and up.


def measure(season: str, runs: int, jobs: int) -> ReplayResult:
    referee = runpy.run_path(str(shared_path("tools/score_season.py")))
    folders = season_folders(shared_path("history"), until=season)
    deadlines, outcomes = list(forecast_deadlines(folders)), referee["Season"](folders[-1])

    def score(count: int, request: PlanRequest) -> list[int]:
        played = map(msgspec.to_builtins, play_seasons(deadlines, SEED, count, jobs, request))
        return [sum(w["points"] for w in referee["referee"](outcomes, each)) for each in played]

    points = score(runs, PlanRequest())
    plain = score(-(-runs // 7), PlanRequest(avoid_chips=tuple(Chip)))
    return ReplayResult(
        season=season,
        gameweeks=len(deadlines),
        fitted=season in FITTED,
        runs=runs,
        mean_points=round(fmean(points)),
        lowest_points=min(points),
        highest_points=max(points),
        no_chips_runs=len(plain),
        no_chips_points=round(fmean(plain)),
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20, help="of each fitted season")
    parser.add_argument("--jobs", type=int, default=2, help="runs at once")
    parser.add_argument("--publish", action="store_true")
    options = parser.parse_args()
    results = [measure(season, options.runs, options.jobs) for season in FITTED]
    mean = fmean(result.mean_points for result in results)
    results.append(measure(UNTUNED, -(-options.runs // 4), options.jobs))
    header = [name.replace("_", " ") for name in ReplayResult.__struct_fields__]
    print_table(header, [msgspec.structs.astuple(result) for result in results])
    print(f"\nMean of the fitted seasons: {mean:,.0f} (target {TARGET:,})")
    if options.publish:
        SHIPPED_RESULTS.write_bytes(msgspec.json.format(msgspec.json.encode(results)) + b"\n")


if __name__ == "__main__":
    main()
