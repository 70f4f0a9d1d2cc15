"""The forecast's accuracy, walk-forward, beside FPL's own.

python -m benchmarks.forecast
"""

import runpy
from collections.abc import Iterator
from dataclasses import replace
from math import sqrt
from statistics import fmean

import numpy as np

from fpldata.forecast.archive import season_folders
from fpldata.forecast.backtest import BacktestWeek, walk_forward
from fpldata.forecast.features import HORIZON_GAMEWEEKS
from fpldata.forecast.training import read_weeks
from tests.needs import shared_path

PERIODS = {"2025-26": (1, 32), "2024-25": (32, 38)}
TARGETS = {
    ("2025-26", "rmse"): "at most 1.885",
    ("2025-26", "spearman_starters"): "at least 0.28",
    ("2025-26", "bias"): "within 0.03",
    ("2024-25", "rmse"): "at most 1.83",
}


def scored(season: str, trials: list[BacktestWeek]) -> Iterator[tuple[str, float, float]]:
    """Each measure, for us and for FPL, by a scorer that shares no code with the product."""
    scorer = runpy.run_path(str(shared_path("tools/score_forecast.py")))
    forecasts = {
        (trial.week.gameweek, player_id): points
        for trial in trials
        for player_id, points in trial.by_player(trial.forecast["points"]).items()
    }
    rows = scorer["rows_to_score"](shared_path(f"history/{season}"), forecasts)
    fpl = scorer["measures"](rows, lambda row: row.ep_next)
    for measure, ours in scorer["measures"](rows, lambda row: row.forecast).items():
        yield measure, ours, fpl[measure]


def errors_ahead(trials: list[BacktestWeek], ahead: int) -> tuple[float, float]:
    """Ours, and that of FPL's figure for the next gameweek carried forward, match for match."""
    ours, carried = [], []
    for trial in trials:
        points = trial.by_player(trial.forecast["points"], ahead)
        each = np.ones(len(trial.forecast["points"]))
        matches_next, matches_then = trial.by_player(each), trial.by_player(each, ahead)
        for i, score in trial.scores(ahead).items():
            if i in matches_next:
                ours.append(points[i] - score)
                carried.append(trial.week.fpl_points[i] / matches_next[i] * matches_then[i] - score)
    return sqrt(fmean(miss**2 for miss in ours)), sqrt(fmean(miss**2 for miss in carried))


def before_any_transfer(trial: BacktestWeek) -> BacktestWeek:
    features = trial.week.features
    quiet = {
        name: v * (not name.startswith("transfers_")) for name, v in features.selection.items()
    }
    return replace(trial, week=replace(trial.week, features=replace(features, selection=quiet)))


def main() -> None:
    weeks = list(read_weeks(season_folders(shared_path("history"))))
    print("| Period | Measure | Target | Ours | FPL's own |\n|---|---|---|---:|---:|")
    for season, (first, last) in PERIODS.items():
        walk = walk_forward(weeks, int(season[:4]), first)
        trials = [trial for trial in walk if trial.week.gameweek <= last]
        rows = list(scored(season, trials))
        if first == 1:
            _, *errors = next(scored(season, list(map(before_any_transfer, trials))))
            rows.append(("rmse without the week's transfers", *errors))
            for ahead in range(1, HORIZON_GAMEWEEKS):
                rows.append((f"rmse {ahead + 1} gameweeks ahead", *errors_ahead(trials, ahead)))
        for measure, ours, fpl in rows:
            target = TARGETS.get((season, measure), "")
            print(f"| {season} GW{first}-{last} | {measure} | {target} | {ours:.3f} | {fpl:.3f} |")


if __name__ == "__main__":
    main()
