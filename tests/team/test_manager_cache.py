"""Managers' pages are fetched together, once, politely, and outlast FPL's bad moments."""

import asyncio
from datetime import timedelta

import pytest

from accounts.models import LinkedEntry
from accounts.team.sync import sync_stale_entries
from fpldata.api.errors import FplError
from fpldata.connections import db_sync_to_async
from fpldata.demo.calendar import deadline
from fpldata.managers.cache import FETCHES_PER_ASKER, cache_of
from fpldata.managers.client import ManagerClient
from fpldata.managers.squad import fetch_team
from tests.plugins.recordings import recorded
from tests.team.conftest import ENTRY, eve_of


@pytest.fixture
def reader(fpl, career):
    career.published = 4
    return lambda now=None, asker="": ManagerClient(career.snapshot, now or eve_of(5), asker)


def in_another_process():
    cache_of.cache_clear()


async def asked(fpl, count):
    async with asyncio.timeout(20):
        while fpl.requests.total() < count:  # noqa: ASYNC110
            await asyncio.sleep(0.005)


async def test_a_squads_four_pages_are_asked_for_at_once(fpl, reader):
    fpl.answering.clear()
    fetching = asyncio.create_task(fetch_team(reader(), ENTRY))
    await asked(fpl, 4)
    fpl.answering.set()
    await fetching
    assert fpl.requests.total() == 4


async def test_many_users_in_many_processes_cause_one_fetch(fpl, reader):
    fpl.answering.clear()
    readers = []
    for _ in range(3):
        in_another_process()
        readers += [reader(asker=f"user {n}") for n in range(10)]
    fetching = asyncio.gather(*(fetch_team(each, ENTRY) for each in readers))
    await asked(fpl, 4)
    fpl.answering.set()
    first, *rest = await fetching
    assert all(team == first for team in rest)
    assert set(fpl.requests.values()) == {1}


async def test_a_deadline_renews_what_it_changes_and_finished_picks_are_kept(fpl, career, reader):
    await fetch_team(reader(), ENTRY)
    in_another_process()
    await fetch_team(reader(), ENTRY)
    assert fpl.requests.total() == 4
    career.published = 5
    later = reader(eve_of(6))
    assert (await fetch_team(later, ENTRY)).picks_gameweek == 5
    await later.picks(ENTRY, 4)
    assert fpl.requests.total() == 8


async def test_one_askers_huge_league_holds_up_nobody_else(fpl, reader):
    fpl.answering.clear()
    greedy = reader(asker="greedy")
    league = asyncio.gather(*(greedy.entry(n) for n in range(1, 40)))
    await asked(fpl, FETCHES_PER_ASKER)
    own = asyncio.create_task(reader(asker="modest").entry(ENTRY))
    await asked(fpl, FETCHES_PER_ASKER + 1)
    assert (fpl.requests.total(), fpl.requests[f"entry/{ENTRY}/"]) == (FETCHES_PER_ASKER + 1, 1)
    fpl.answering.set()
    await asyncio.gather(league, own)


async def test_a_user_has_a_limit_on_requests_that_cached_pages_do_not_use(
    before, fpl, settings, monkeypatch
):
    monkeypatch.setattr("accounts.limits.WINDOW_SECONDS", 10**9)
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"requests to FPL": 4}
    turn = await before(5)
    assert "over 4 requests to FPL a minute" in (await turn.call("get_squad", entry=7)).error
    assert (await turn.facts("link_team", team=ENTRY))["squad"]
    assert fpl.requests.total() == 4


@pytest.mark.parametrize("fault", ["updating", "updating-200", "forbidden", "html", "truncated"])
async def test_while_fpl_fails_we_answer_from_what_we_hold_with_its_age(replay, toolbox, fault):
    server, (snapshot, now) = replay(), recorded()
    was = await toolbox(snapshot, now).facts("get_squad", entry=1001)
    server.fault = fault
    later = toolbox(snapshot, snapshot.gameweeks[33].deadline + timedelta(minutes=10))
    held = await later.facts("get_squad", entry=1001)
    assert [p["code"] for p in held["players"]] == [p["code"] for p in was["players"]]
    assert "This is what it gave us under 1 min ago" in held["warnings"][0]
    assert (await later.call("get_squad", entry=1002)).error.startswith("FPL ")


async def test_a_linked_squad_outlives_redis_and_a_hung_fpl(before, fpl, own_redis, monkeypatch):
    monkeypatch.setattr("accounts.team.sync.TIMEOUT_SECONDS", 0.05)
    await before(5)
    own_redis.flushdb()
    in_another_process()
    fpl.answering.clear()
    squad = await (await before(6)).facts("get_squad")
    assert (len(squad["players"]), squad["gameweek"]) == (15, 6)
    assert "not given us the GW5 picks yet" in squad["warnings"][1]
    fpl.answering.set()
    await asyncio.gather(*cache_of(asyncio.get_running_loop()).renewals.values())


async def test_new_picks_beside_old_transfers_are_not_believed(fpl, career, reader):
    career.swap(4, career.players[1], career.target(1))
    fpl.frozen = {"transfers/": []}
    with pytest.raises(FplError, match="updating"):
        await fetch_team(reader(deadline(4) + timedelta(minutes=40)), ENTRY)


async def test_after_a_deadline_linked_squads_are_fetched_before_anyone_asks(before, fpl, career):
    await before(5)
    career.published = 5
    await sync_stale_entries(career.snapshot, eve_of(6))
    assert (await db_sync_to_async(LinkedEntry.objects.get)()).gameweek == 6
    fpl.requests.clear()
    await sync_stale_entries(career.snapshot, eve_of(6))
    assert (await before(6)).ctx.squad_ready
    assert not fpl.requests


async def test_trying_ids_that_do_not_exist_soon_uses_up_the_limit(before, fpl, monkeypatch):
    monkeypatch.setattr("accounts.limits.WINDOW_SECONDS", 10**9)
    turn = await before(5)

    calls = [await turn.call("get_squad", entry=n) for n in range(5000, 5100)]

    assert (calls[0].fault, calls[-1].fault) == ("refused", "limited")
    assert fpl.requests.total() < 100


async def test_a_claim_that_another_process_holds_is_left_to_it(
    fpl, reader, own_redis, monkeypatch
):
    monkeypatch.setattr("fpldata.managers.cache.CLAIM_SECONDS", 0.05)
    own_redis.set(claim := f"managers:2026:entry/{ENTRY}/:claim", "theirs")

    assert await reader().entry(ENTRY)

    assert own_redis.get(claim) == b"theirs"


@pytest.mark.parametrize(("failing_ids", "renewed"), [([7, 7], True), ([7, 8], False)])
async def test_old_copies_are_served_unasked_only_when_several_teams_pages_fail(
    fpl, reader, failing_ids, renewed
):
    await reader().entry(ENTRY)
    fpl.fault = "FPL sent data that we cannot read."
    for entry_id in failing_ids:
        with pytest.raises(FplError):
            await reader().entry(entry_id)
    fpl.fault, later = None, reader(eve_of(6))

    await later.entry(ENTRY)

    assert (later.stale_since is None) == renewed
