import time

import httpx
import pytest
from django.core.management import CommandError, call_command
from prometheus_client import CollectorRegistry

from fpldata.api import client, pacing
from fpldata.api.client import fetch
from fpldata.api.errors import FplBusy, FplError, FplMissing
from fpldata.connections import sync_redis
from fpldata.game import Status
from fpldata.metrics import RefreshCollector
from fpldata.refresh import run
from fpldata.store import load_snapshot, why_no_data
from fpldata.store.database import load_season
from tests.data.conftest import FEW_PLAYERS, row

FAULTS = {
    "updating": "updating the game",
    "updating-200": "updating the game",
    "forbidden": "refusing our requests",
    "rate-limited": "refusing our requests",
    "html": "something other than its data",
    "truncated": "something other than its data",
    "hang": "not answering",
}


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(run, "TIMEOUT_SECONDS", 0)
    monkeypatch.setattr(client, "MAX_PAUSE_SECONDS", 0)


def end_pause():
    sync_redis().delete(pacing.PAUSE_KEY)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_leaves_the_last_good_data_with_its_true_age(fpl, impatient, fault):
    fpl.refresh()
    good = load_season()
    fpl.server.fault = fault
    if fault == "hang":
        client.http().timeout = httpx.Timeout(0.05)
    with pytest.raises(CommandError, match=f"{FAULTS[fault]}.*data in use is"):
        call_command("refresh_fpl")
    assert load_snapshot().season == load_season() == good

    fpl.server.fault, client.http().timeout = None, httpx.Timeout(30)
    end_pause()
    assert fpl.refresh().status == "done"
    assert load_snapshot().season.fetched_at > good.fetched_at


def test_with_no_data_the_reason_is_known_and_the_failure_counted(fpl):
    assert why_no_data() is None
    fpl.server.fault = "updating"
    with pytest.raises(CommandError, match="make demo"):
        call_command("refresh_fpl")
    assert load_snapshot() is None
    assert why_no_data() == "FPL is updating the game."

    fpl.server.fault = None
    fpl.refresh()
    registry = CollectorRegistry()
    registry.register(RefreshCollector())
    assert why_no_data() is None
    assert registry.get_sample_value("fpl_refresh_failures_total") == 1
    assert registry.get_sample_value("fpl_data_age_seconds") > 0


@pytest.mark.parametrize(
    ("path", "reply"),
    [
        ("fixtures", (404, b"{}")),
        ("fixtures", (200, b"[]")),
        ("fixtures", (200, b'{"detail": "?"}')),
        ("fixtures", (200, b'[{"id": 1, "team_h": 1, "team_a": 99}]')),
        ("bootstrap-static", (404, b"{}")),
        ("bootstrap-static", (200, b"null")),
        ("bootstrap-static", (200, b'{"events":[],"teams":[],"elements":[],"element_types":[]}')),
    ],
)
def test_a_required_page_that_is_absent_or_malformed_changes_nothing(fpl, path, reply):
    fpl.refresh()
    good = load_season()
    fpl.replies[path] = reply
    assert fpl.refresh().error.startswith("FPL ")
    assert load_season() == good


def test_a_player_without_a_price_is_refused_by_name_of_the_field(fpl):
    fpl.edit_player(1, now_cost=None)
    assert "price_tenths" in fpl.refresh().error


def test_unknown_kinds_and_fields_and_drifting_types_break_nothing(fpl):
    def drift(page):
        raya = row(page["elements"], 1)
        page["elements"].append({"id": 900, "element_type": 5, "web_name": "Arteta"})
        page["element_types"].append({"id": 5})
        page["chips"].append({"name": "manager"})
        page["new_section"] = raya["new_field"] = [1]
        del raya["form"], raya["expected_goals"], page["total_players"]
        raya.update(bps=24.4, now_cost=60.0, minutes="90", threat=None, status="?", birth_date="")
        raya.update(news="Knock\0", influence="NaN", price_change_projections=[{"offset": 0}])

    fpl.edit("bootstrap-static", drift)
    assert fpl.refresh().status == "done"
    snapshot = load_snapshot()
    raya = snapshot.players[1]
    assert len(snapshot.players) == FEW_PLAYERS
    assert (raya.bps, raya.price_tenths, raya.minutes, raya.form) == (24, 60, 90, 0)
    assert (raya.status, raya.news, raya.influence) == (Status.DOUBTFUL, "Knock", 0)
    assert load_season() == snapshot.season


def test_a_failure_in_history_keeps_the_rest_and_the_next_refresh_finishes_it(fpl):
    fpl.replies["element-summary/1"] = (500, b"")
    assert "HTTP 500" in fpl.refresh().error
    snapshot = load_snapshot()
    assert snapshot.past_seasons(4)
    assert 1 in snapshot.season.past_season_gaps

    del fpl.replies["element-summary/1"]
    assert fpl.refresh().status == "done"
    assert {path for path in fpl.requested if "summary" in path} == {"element-summary/1"}
    assert load_snapshot().past_seasons(1)


def test_live_points_that_could_not_be_read_are_not_called_fresh(fpl):
    fpl.refresh()
    good = load_season()
    fpl.replies["event/1/live"] = (200, b'{"elements": 3}')
    assert fpl.refresh().status == "failed"
    assert load_snapshot().season == good


async def test_a_missing_page_is_told_apart_from_an_outage(replay, settings):
    server = replay()
    with pytest.raises(FplMissing):
        await fetch("entry/1/")
    server.shutdown()
    server.server_close()
    client.http().close()
    client.http.cache_clear()
    with pytest.raises(FplError, match="cannot be reached"):
        await fetch("entry/1001/")


async def test_once_told_to_wait_nobody_asks(replay, impatient):
    server = replay()
    server.fault = "rate-limited"
    for _ in range(3):
        with pytest.raises(FplBusy):
            await fetch("fixtures/")
    assert server.requests == {"fixtures": 1}
    assert 0 < pacing.pause_seconds() <= 2


def test_a_short_pause_is_sat_out(replay):
    replay()
    sync_redis().set(pacing.PAUSE_KEY, 1, px=50)
    assert client.download("entry/1001/", pacing.Lane.USER, give_up_at=time.monotonic() + 30)
    assert pacing.pause_seconds() == 0


async def test_the_pause_doubles_while_fpl_refuses_and_starts_afresh_after(replay, impatient):
    server = replay()

    async def pause_after_refusal():
        server.fault = "forbidden"
        with pytest.raises(FplBusy):
            await fetch("entry/1001/")
        seconds = pacing.pause_seconds()
        end_pause()
        return seconds

    first, second, third = [await pause_after_refusal() for _ in range(3)]
    assert first <= 2 < second <= 4 < third <= 8
    server.fault = None
    await fetch("entry/1001/")
    assert await pause_after_refusal() <= 2


async def test_a_reply_has_a_size_limit(replay, monkeypatch):
    replay()
    monkeypatch.setattr(client, "MAX_BODY_BYTES", 10**6)
    with pytest.raises(FplError, match="more than 1 MB"):
        await fetch("bootstrap-static/")
