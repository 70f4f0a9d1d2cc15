"""Training, backtests and production read the same inputs."""

import csv
from functools import partial

import pytest
from django.core.management import call_command
from msgspec.structs import replace

from fpldata.forecast.archive import read_seasons, season_folders
from fpldata.forecast.expected import Forecast
from fpldata.forecast.features import build_features
from fpldata.forecast.model import shipped_model
from fpldata.forecast.predict import project
from fpldata.game import Stats
from fpldata.snapshot import Snapshot
from tests.forecast.folders import write_history
from tests.plugins.forecast import projected, with_forecast
from tests.plugins.recordings import MAIN, recorded, recorded_page


def test_one_refresh_of_a_fresh_install_forecasts_as_the_history_folder_does(
    replay, transactional_db, tmp_path
):
    """So no feature is trained on that a fresh install lacks, and none is read differently."""
    replay()
    call_command("refresh_fpl")
    call_command("export_forecast", tmp_path / "forecast.csv")
    with (tmp_path / "forecast.csv").open(encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines))
    refreshed = {(int(r["element"]), int(r["event"])): float(r["points"]) for r in rows}

    get = partial(recorded_page, MAIN)
    history = write_history(tmp_path / "history", "2025-26", get, [get("bootstrap-static")])
    *_, season = read_seasons(season_folders(history))
    [deadline] = season.deadlines()
    # A history folder has no record of loans. They are a rule, not something that is learned.
    players = tuple(
        replace(p, ineligible_gameweeks=recorded()[0].players[p.id].ineligible_gameweeks)
        for p in deadline.snapshot.season.players
    )
    snapshot = Snapshot(replace(deadline.snapshot.season, players=players))
    archived = Forecast(with_forecast(snapshot, deadline.now), deadline.now)

    assert len(refreshed) == 826 * 6
    assert refreshed == pytest.approx({key: archived.points(*key) for key in refreshed}, abs=1e-3)


def test_the_forecast_owes_nothing_to_the_figures_that_fpl_works_out():
    """Its forecast and difficulty ratings change their meaning from one season to the next."""
    snapshot, now = projected("demo")
    season = replace(
        snapshot.season,
        players=tuple(
            replace(p, fpl_expected_points=None, form=0.0, points_per_game=0.0)
            for p in snapshot.season.players
        ),
        fixtures=tuple(
            replace(f, home_difficulty=1, away_difficulty=5) for f in snapshot.season.fixtures
        ),
    )
    assert project(Snapshot(season), now) == snapshot.season.projections


def test_a_match_under_way_is_not_read_as_a_short_appearance():
    snapshot, now = projected("2025-26-gw19-in-play")
    in_play = {f.id for f in snapshot.fixtures.values() if f.started and not f.over}
    nothing = dict.fromkeys(Stats.__struct_fields__, 0)
    matches = [
        replace(m, **nothing) if m.fixture_id in in_play else m for m in snapshot.season.matches
    ]
    assert tuple(matches) != snapshot.season.matches
    unseen = Snapshot(replace(snapshot.season, matches=tuple(matches)))
    assert project(unseen, now) == snapshot.season.projections


def test_features_reach_the_weights_by_name_not_by_order():
    features = build_features(*projected("demo")).selection
    network = shipped_model().selection
    assert (network.predict(dict(reversed(features.items()))) == network.predict(features)).all()
    features["renamed"] = features.pop("role")
    with pytest.raises(ValueError, match="Run train_forecast"):
        network.predict(features)
