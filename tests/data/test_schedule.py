from datetime import timedelta

import pytest
from django.utils import timezone
from msgspec.structs import replace

from accounts.models import User
from fpldata import tasks
from fpldata.clock import game_now
from fpldata.forecast.expected import Forecast
from fpldata.forecast.tracking import stored_forecast
from fpldata.models import DeadlineForecast, Refresh
from fpldata.refresh.projections import projections_are_stale
from fpldata.refresh.schedule import interval, is_due, next_due
from fpldata.store import load_snapshot
from fpldata.store.database import load_season
from tests.data.conftest import RAYA
from tests.plugins.recordings import MAIN, recorded


def minutes(count):
    return timedelta(minutes=count)


def ended(status, minutes_ago):
    at = timezone.now() - minutes(minutes_ago)
    return Refresh.objects.create(status=status, started_at=at, finished_at=at, error="It broke.")


@pytest.fixture
def tick(monkeypatch):
    """Beat's call, with the forecast that it queues run at once."""
    monkeypatch.setattr(tasks.forecast, "delay", tasks.forecast)
    return tasks.refresh_if_due


@pytest.mark.parametrize(
    ("minutes_after_deadline", "every_minutes"),
    [(-181, 60), (-179, 3), (-1, 3), (89, 3), (91, 1), (200, 1)],
)
def test_the_pace_quickens_at_a_deadline_and_again_at_kick_off(
    minutes_after_deadline, every_minutes
):
    snapshot, _ = recorded(MAIN)
    now = snapshot.gameweeks[33].deadline + minutes(minutes_after_deadline)
    assert interval(snapshot.season, now) == minutes(every_minutes)


@pytest.mark.parametrize(
    ("name", "every_minutes"),
    [
        ("2025-26-gw19-in-play", 1),
        ("2026-27-gw1-in-play", 1),
        ("2025-26-season-over", 60),
        ("2026-27-preseason-july", 60),
    ],
)
def test_each_recorded_moment_has_its_pace(name, every_minutes):
    snapshot, now = recorded(name)
    assert interval(snapshot.season, now) == minutes(every_minutes)


def test_bonus_and_the_nightly_price_changes_are_looked_out_for():
    snapshot, now = recorded(MAIN)
    over = replace(snapshot.season.fixtures[0], kickoff=now - minutes(120), confirmed=False)
    assert interval(replace(snapshot.season, fixtures=(over,)), now) == minutes(5)
    tomorrow = now + timedelta(days=1) - minutes(5)
    assert interval(replace(snapshot.season, price_change_times=(tomorrow,)), now) == minutes(2)


@pytest.mark.parametrize(("minutes_ago", "due"), [(50, False), (60, True)])
def test_a_quiet_day_has_a_refresh_an_hour(demo, db, minutes_ago, due):
    assert is_due()
    ended("done", minutes_ago)
    assert is_due() == due


def test_retries_slow_down_to_one_in_five_minutes(db):
    ended("done", 0)
    waits = [-(ended("failed", 0).finished_at - next_due()).total_seconds() for _ in range(8)]
    assert waits == [15, 30, 60, 120, 240, 300, 300, 300]


def test_a_tick_refreshes_and_forecasts_and_the_next_asks_fpl_nothing(fpl, tick):
    tick()
    first = load_snapshot()
    assert first.season.projections
    fpl.server.requests.clear()
    tick()
    assert not fpl.requested
    assert load_snapshot() is first


def test_the_forecast_follows_the_data_and_is_kept_for_its_deadline(fpl, tick):
    def expected_of_raya():
        kept = stored_forecast(2026, 2)[RAYA].points
        assert kept == pytest.approx(
            Forecast(load_snapshot(), game_now()).points(RAYA, 2), abs=0.01
        )
        return kept

    tick()
    assert expected_of_raya() > 2
    fpl.edit_player(RAYA, status="i", chance_of_playing_next_round=0, news="Knee injury")
    tasks.refresh_now()
    assert expected_of_raya() < 0.5
    assert load_season() == load_snapshot().season


def test_the_forecast_moves_on_at_a_deadline_even_while_fpl_is_down(fpl, tick, settings):
    tick()
    assert not projections_are_stale()
    settings.FPL_NOW = load_snapshot().gameweeks[2].deadline
    fpl.server.fault = "updating"
    assert projections_are_stale()
    tick()
    assert not projections_are_stale()
    assert [kept.gameweek for kept in DeadlineForecast.objects.all()] == [3, 2]


def test_the_admin_shows_each_refresh_and_when_the_next_is_due(fpl, client):
    client.force_login(User.objects.create(email="o@example.com", is_staff=True, is_superuser=True))
    ended("failed", 10)
    assert "The next is due now" in client.get("/admin/fpldata/refresh/").text
    fpl.move_to("2026-27-preseason-july")
    fpl.refresh()
    fpl.edit_player(RAYA, news="<b>Knock</b>")
    log = fpl.refresh()
    page = client.get("/admin/fpldata/refresh/").text
    assert f"The next is due at {log.started_at + minutes(60):%H:%M:%S} UTC" in page
    assert "It broke." in page
    assert "No set-piece notes." in page
    assert "2026" in client.get("/admin/fpldata/seasonrow/2026/change/").text
    assert "&lt;b&gt;Knock" in client.get("/admin/fpldata/change/").text
    assert client.post(f"/admin/fpldata/refresh/{log.pk}/change/").status_code == 403
