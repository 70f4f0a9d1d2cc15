import csv
import shutil
from functools import partial
from io import StringIO
from statistics import correlation

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from fpldata.demo.api import respond
from fpldata.demo.calendar import after_deadline
from fpldata.forecast import training
from fpldata.forecast.features import build_features
from fpldata.forecast.model import load_model, shipped_model
from tests.forecast.folders import edit_table, write_history
from tests.plugins.demo import demo_snapshot

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Four gameweeks of the fictional season."""
    deadlines = [respond("bootstrap-static/", after_deadline(week, -2)) for week in (1, 2, 3, 4)]
    get = partial(respond, now=after_deadline(4, 100))
    return write_history(tmp_path_factory.mktemp("history"), "2026-27", get, deadlines)


@pytest.fixture
def history(original, tmp_path):
    return shutil.copytree(original, tmp_path / "history")


def backtest(history, *arguments, first=3):
    """Points by gameweek and player."""
    out = history.parent / "out.csv"
    call_command("backtest", history, "--from", first, "--out", out, *arguments, stdout=StringIO())
    found = {}
    with out.open() as lines:
        for row in csv.DictReader(lines):
            found.setdefault(int(row["event"]), {})[int(row["element"])] = float(row["points"])
    return found


@pytest.fixture(scope="module")
def untouched(original):
    return backtest(original)


def from_gameweek(first, column, **values):
    return lambda row: row | values if int(row[column] or 99) >= first else row


def test_a_backtest_forecasts_every_player_from_the_gameweek_asked_for(untouched):
    assert list(untouched) == [3, 4]
    assert untouched[4].keys() == demo_snapshot(after_deadline(4, -2)).players.keys()


def test_changing_anything_after_a_deadline_cannot_change_its_forecast(history, untouched):
    season = history / "2026-27"
    results = {
        "minutes": 7,
        "total_points": 20,
        "goals_scored": 3,
        "expected_goals": 2,
        "starts": 0,
    }
    edit_table(season, "player_fixtures", from_gameweek(3, "round", **results))
    edit_table(season, "fixtures", from_gameweek(3, "event", team_h_score=9))
    edit_table(season, "fixtures", from_gameweek(6, "event", event="", kickoff_time=""))
    edit_table(season, "deadlines", from_gameweek(4, "event", now_cost=99, status="i"))
    changed = backtest(history)
    assert changed[3] == untouched[3]
    assert changed[4] != untouched[4]


def test_a_forecast_is_the_same_when_the_folder_ends_at_its_deadline(history, untouched):
    season = history / "2026-27"
    edit_table(season, "player_fixtures", lambda row: row if int(row["round"]) < 3 else None)
    edit_table(season, "deadlines", lambda row: row if int(row["event"]) <= 3 else None)
    assert backtest(history) == {3: untouched[3]}


def test_a_backtest_never_uses_the_shipped_weights(history, untouched, monkeypatch):
    shipped_model.cache_clear()
    monkeypatch.setattr("fpldata.forecast.model.SHIPPED", history / "absent.npz")
    assert backtest(history, "--season", " 2026/2027") == untouched


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--season", "1999-00"], "There is no season 1999-00. The folder has"),
        (["--from", "9"], "no deadline from gameweek 9"),
        (["--from", "1"], "no earlier match to learn from"),
        (["--out", "/no/such/folder/out.csv"], "Cannot write"),
    ],
)
def test_a_backtest_that_cannot_run_says_why(original, arguments, complaint):
    with pytest.raises(CommandError, match=complaint):
        backtest(original, *arguments)


@pytest.mark.parametrize(
    ("table", "column"),
    [("deadlines", "event"), ("player_fixtures", "minutes"), ("events", "deadline_time")],
)
def test_a_missing_column_is_named_with_its_file(history, table, column):
    edit_table(history / "2026-27", table, lambda row: {c: row[c] for c in row if c != column})
    with pytest.raises(CommandError, match=f"{table}.csv.gz has no column {column}"):
        backtest(history)


def test_an_unreadable_folder_is_refused(history):
    edit_table(history / "2026-27", "deadlines", lambda row: row | {"now_cost": "dear"})
    with pytest.raises(CommandError, match=r"Cannot read .*2026-27"):
        backtest(history)
    with pytest.raises(CommandError, match="holds no season folders"):
        backtest(history / "2026-27")


def test_the_model_can_be_rebuilt_and_learns(history, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "LATER_WEEKS_SAMPLE", 1)
    call_command("train_forecast", history, "--out", tmp_path, stdout=StringIO())
    now = after_deadline(4, -2)
    features = build_features(demo_snapshot(now), now)
    rebuilt, shipped = (
        m.predict(features).expect() for m in (load_model(tmp_path / "model.npz"), shipped_model())
    )
    assert correlation(rebuilt["minutes"].tolist(), shipped["minutes"].tolist()) > 0.8


def test_a_backtests_samples_have_its_forecasts_as_their_means(history):
    file = history.parent / "samples.npz"
    forecasts = backtest(history, "--samples", file, first=4)[4]
    with np.load(file) as samples:
        assert samples["points_4"].shape == (1000, len(forecasts))
        means = dict(zip(samples["elements_4"].tolist(), samples["points_4"].mean(0), strict=True))
    assert means == pytest.approx(forecasts, abs=0.05)
