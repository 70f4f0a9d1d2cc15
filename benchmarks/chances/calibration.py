"""The season model on 18 real managers, beside a baseline that knows the gap and the weeks left.

python -m benchmarks.chances.calibration [--save]

After each of GW10-31 it simulates every pair's gap at GW32, from walk-forward forecasts and what
was public then. `--save` writes the figures that the record page shows.
"""

import sys
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import pairwise
from statistics import NormalDist

import msgspec
import numpy as np
from msgspec.structs import replace

import benchmarks.setup  # noqa: F401
from fpldata.api.managers import EntryHistory, Picks
from fpldata.api.payloads import decode
from fpldata.forecast.archive import read_seasons, season_folders
from fpldata.forecast.arrays import Array, Columns, numbers
from fpldata.forecast.backtest import walk_forward
from fpldata.forecast.expected import Forecast
from fpldata.forecast.predict import project
from fpldata.forecast.training import joined, read_weeks
from fpldata.game import Season
from fpldata.managers.points import as_published, score_picks
from fpldata.simulation.calibration import SHIPPED_CALIBRATION, Calibration, ChanceBand
from fpldata.simulation.contenders import CAPTAIN_WEEKS, Contender, build_contender
from fpldata.simulation.season import SeasonModel
from fpldata.snapshot import Snapshot
from fpldata.stats.scoreboard import scoreboard
from tests.needs import shared_path
from tests.plugins.recordings import MAIN, recorded, recorded_page

ENTRY_IDS = range(1001, 1019)
FIRST, UNTIL = 10, 32
RUNS = 8000
BAND_EDGES = 50, 60, 70, 80, 90, 97, 100


def read_picks(entry_id: int, gameweek: int) -> Picks:
    return decode(recorded_page(MAIN, f"entry/{entry_id}/event/{gameweek}/picks"), Picks)


def read_contender(snapshot: Snapshot, entry_id: int, gameweek: int) -> Contender:
    picks, *earlier = (read_picks(entry_id, gameweek - n) for n in range(CAPTAIN_WEEKS))
    sheet = as_published(score_picks(scoreboard(snapshot, gameweek), picks))
    sheet = replace(sheet, points_before=picks.week.total_points - sheet.net_points)
    history = decode(recorded_page(MAIN, f"entry/{entry_id}/history"), EntryHistory)
    return build_contender(snapshot, entry_id, sheet, history, earlier)


def walk_deadlines() -> Iterator[tuple[Season, datetime]]:
    folders = season_folders(shared_path("history"))
    *_, archived = read_seasons(folders)
    for trial in walk_forward(list(read_weeks(folders)), archived.whole.start_year, FIRST + 1):
        if trial.week.gameweek <= UNTIL:
            deadline = archived.before(archived.whole.gameweeks[trial.week.gameweek - 1])
            projections = project(deadline.snapshot, deadline.now, trial.model)
            yield replace(deadline.snapshot.season, projections=projections), deadline.now


def simulate_pairs(season: Season, now: datetime) -> Columns:
    """The chips' rules and past weeks' averages come from the recording."""
    real = recorded(MAIN)[0].season
    past = {week.id: week for week in real.gameweeks if week.deadline <= now}
    gameweeks = tuple(past.get(week.id, week) for week in season.gameweeks)
    snapshot, latest = Snapshot(replace(season, rules=real.rules, gameweeks=gameweeks)), max(past)
    contenders = [read_contender(snapshot, entry_id, latest) for entry_id in ENTRY_IDS]
    model = SeasonModel(Forecast(snapshot, now), contenders, latest, UNTIL)
    drawn = np.vstack(list(model.sample(model.gameweeks, RUNS)))
    first, second = np.triu_indices(len(contenders), 1)

    def gaps(points: Array) -> Array:
        return np.asarray(points[..., first] - points[..., second])

    simulated = np.rint(gaps(drawn + numbers(each.points_before for each in contenders)))
    final = gaps(numbers(read_picks(i, UNTIL).week.total_points for i in ENTRY_IDS))
    return {
        "weeks_left": np.full(len(final), UNTIL - latest),
        "gap": gaps(numbers(each.total_points for each in contenders)),
        "outcome": (np.sign(final) + 1) / 2,
        "chance": (np.sign(simulated).mean(axis=0) + 1) / 2,
        "percentile": (np.sign(final - simulated).mean(axis=0) + 1) / 2,
    }


def score_baseline(cases: Columns) -> float:
    """The Brier score of a normal random walk, with the weekly spread that is best in hindsight."""
    leads = cases["gap"] / np.sqrt(cases["weeks_left"])
    chances = (numbers(map(NormalDist(0, spread).cdf, leads)) for spread in range(5, 40))
    return min(float(np.mean((chance - cases["outcome"]) ** 2)) for chance in chances)


def list_bands(cases: Columns) -> Iterator[ChanceBand]:
    favoured = cases["chance"] >= 0.5
    said, happened = (
        100 * np.where(favoured, cases[n], 1 - cases[n]) for n in ("chance", "outcome")
    )
    for band, (low, high) in enumerate(pairwise(BAND_EDGES)):
        rows = np.digitize(said, BAND_EDGES[1:-1]) == band
        yield ChanceBand(
            from_pct=low,
            to_pct=high,
            cases=int(rows.sum()),
            said_pct=round(float(said[rows].mean()), 1),
            happened_pct=round(float(happened[rows].mean()), 1),
        )


def calibrate(deadlines: Iterable[tuple[Season, datetime]]) -> Calibration:
    cases = joined([simulate_pairs(*deadline) for deadline in deadlines])
    return Calibration(
        season=recorded(MAIN)[0].name,
        managers=len(ENTRY_IDS),
        first_gameweek=FIRST,
        until_gameweek=UNTIL,
        inside_range_pct=round(100 * float(np.mean(abs(cases["percentile"] - 0.5) <= 0.4)), 1),
        brier=round(float(np.mean((cases["chance"] - cases["outcome"]) ** 2)), 4),
        baseline_brier=round(score_baseline(cases), 4),
        bands=list(list_bands(cases)),
    )


if __name__ == "__main__":
    written = msgspec.json.format(msgspec.json.encode(calibrate(walk_deadlines())), indent=1)
    print(written.decode())
    if "--save" in sys.argv:
        SHIPPED_CALIBRATION.write_bytes(written + b"\n")
