"""Postgres is the truth, Redis only carries it, and a process never waits long for either."""

import asyncio
import gc
import threading
import weakref
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError
from msgspec.structs import replace
from redis import Redis

from fpldata.connections import sync_redis
from fpldata.store import current, current_snapshot, keep_current, load_snapshot, published
from fpldata.store.database import load_season, stored_stamp
from fpldata.store.publish import republish
from fpldata.store.published import publish, published_season, published_stamp
from tests.data.conftest import DAY_ONE, RAYA
from tests.plugins.recordings import recorded


@pytest.fixture
def season():
    whole = recorded(DAY_ONE)[0].season
    return replace(whole, version=5, players=whole.players[:3], matches=(), past_seasons=())


@pytest.fixture
def lose_redis(monkeypatch, tmp_path):
    gone = Redis.from_url(f"unix://{tmp_path}/gone")

    def lose():
        for module in ("fpldata.store.published", "fpldata.api.pacing"):
            monkeypatch.setattr(f"{module}.sync_redis", lambda: gone)

    return lose


def test_an_earlier_version_or_age_is_never_published_over_a_later(season):
    publish(season)
    publish(replace(season, version=4, total_managers=1))
    publish(replace(season, fetched_at=season.fetched_at - timedelta(hours=1)))
    assert published_season() == season


def test_a_replaced_version_is_freed_though_its_indexes_refer_to_it(season, monkeypatch, request):
    monkeypatch.setattr(current, "COLLECT_AFTER_SECONDS", 0)
    gc.disable()
    request.addfinalizer(gc.enable)
    publish(season)
    load_snapshot().derived(lambda snapshot: [snapshot])
    replaced = weakref.ref(load_snapshot())
    publish(replace(season, version=6))
    assert load_snapshot().version == 6
    assert replaced() is None


def test_an_emptied_redis_is_filled_again_by_whoever_asks_first(fpl):
    fpl.refresh()
    sync_redis().delete(published.KEY)
    assert load_snapshot().season == load_season() == published_season()


def test_a_redis_that_comes_back_with_an_old_copy_is_brought_up_to_date(fpl):
    fpl.refresh()
    old = load_season()
    fpl.edit_player(RAYA, now_cost=99)
    fpl.refresh()
    sync_redis().delete(published.KEY)
    publish(old)
    republish()
    assert published_season() == load_season() != old


def test_without_redis_refreshes_are_stored_and_read_from_postgres(fpl, lose_redis):
    fpl.refresh()
    load_snapshot()
    lose_redis()
    fpl.edit_player(RAYA, now_cost=99)
    with pytest.raises(CommandError, match="stored, but Redis did not take it"):
        call_command("refresh_fpl")
    assert load_snapshot().players[RAYA].price_tenths == 99


def test_a_copy_that_cannot_be_read_gives_way_to_postgres(fpl):
    fpl.refresh()
    current.holder.snapshot = None
    sync_redis().hset(published.KEY, "season", b"of another release")
    assert load_snapshot().season == load_season()


def test_a_restored_database_overtakes_what_redis_remembers(fpl):
    fpl.refresh()
    ahead = stored_stamp().version * 2
    publish(replace(load_season(), version=ahead, total_managers=1))
    fpl.refresh()
    assert published_stamp().version > ahead
    assert load_snapshot().season == load_season()


def test_without_either_server_the_snapshot_that_we_hold_is_served(season, lose_redis, monkeypatch):
    def refuse():
        raise OperationalError("connection refused")

    publish(season)
    held = load_snapshot()
    lose_redis()
    monkeypatch.setattr(current, "stored_stamp", refuse)
    assert load_snapshot() is held


async def test_a_new_version_arrives_with_its_indexes_built_off_the_event_loop(season):
    def builder(snapshot):
        return snapshot.version, threading.current_thread()

    publish(season)
    first = await current_snapshot()
    first.derived(builder)
    publish(replace(season, version=6))
    version, thread = (await current_snapshot()).derived(builder)
    assert version == 6
    assert thread is not threading.current_thread()
    assert first.version == 5


async def test_an_index_that_cannot_be_built_does_not_hold_back_the_data(season):
    publish(season)
    (await current_snapshot()).derived(lambda snapshot: snapshot.season.players[2])
    publish(replace(season, version=6, players=season.players[:1]))
    assert (await current_snapshot()).version == 6


async def test_a_slow_load_goes_on_behind_the_snapshot_that_we_hold(season, monkeypatch):
    def slow_season():
        assert go_on.wait(30)
        return published_season()

    go_on = threading.Event()
    publish(season)
    await current_snapshot()
    publish(replace(season, version=6))
    monkeypatch.setattr(current, "published_season", slow_season)
    monkeypatch.setattr(current, "WAIT_SECONDS", 0.01)
    assert (await current_snapshot()).version == 5
    monkeypatch.setattr(current, "WAIT_SECONDS", 30)
    go_on.set()
    assert (await current_snapshot()).version == 6


async def test_a_watching_process_loads_a_version_before_anyone_asks(season, holder, monkeypatch):
    monkeypatch.setattr(current, "WATCH_EVERY_SECONDS", 0.01)
    publish(season)
    watching = asyncio.create_task(keep_current())
    async with asyncio.timeout(30):
        for version in (6, 7):
            publish(replace(season, version=version))
            while not holder.snapshot or holder.snapshot.version < version:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
    watching.cancel()
    assert holder.snapshot.version == 7
