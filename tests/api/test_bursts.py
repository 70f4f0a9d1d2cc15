"""A burst of tool calls shares its reads of Postgres, yet sees each change."""

import asyncio
from uuid import uuid4

import pytest

from accounts.team import recent, state
from accounts.team.corrections import BankBalance
from accounts.team.store import CorrectionStore, restore_turn, withdraw_turn
from chat.api import access
from fpldata.connections import db_sync_to_async
from fpldata.demo.people import DEMO_ENTRY_ID
from tests.api.test_mcp import connected


@pytest.fixture
async def linked(api, monkeypatch):
    """Nothing expires, so only an announced change can show."""
    kept = {}
    monkeypatch.setattr(recent, "recent_corrections", lambda: kept)
    (await api.post("/api/tools/link_team", json={"team": DEMO_ENTRY_ID})).raise_for_status()


async def read_bank(api):
    return (await api.post("/api/tools/get_squad")).json()["bank"]


async def test_a_second_call_reads_neither_token_nor_corrections(api, linked, monkeypatch):
    monkeypatch.setattr(access, "TRUST_SECONDS", 3600)
    bank = await read_bank(api)
    monkeypatch.delattr(access, "load_caller")
    monkeypatch.delattr(state, "load_corrections")
    assert await read_bank(api) == bank
    async with connected(api) as client:
        assert (await client.call_tool("get_squad")).structured_content["bank"] == bank


async def test_every_kind_of_write_shows_in_the_next_call(api, linked, alice, demo, settings):
    original, turn_id = await read_bank(api), uuid4()
    team = (await recent.fetch_team_state(alice, demo, settings.FPL_NOW)).linked
    store = CorrectionStore(alice, demo, settings.FPL_NOW, turn_id)
    [saved] = await store.record(team, [BankBalance(77)])
    assert await read_bank(api) == 7.7 != original
    await db_sync_to_async(withdraw_turn)(alice, turn_id)
    assert await read_bank(api) == original
    await db_sync_to_async(restore_turn)(alice, turn_id)
    assert await read_bank(api) == 7.7
    await api.post("/api/tools/undo_corrections")
    assert await read_bank(api) == original
    await CorrectionStore(alice, demo, settings.FPL_NOW).redo([saved.pk])
    assert await read_bank(api) == 7.7


async def test_a_stranger_is_not_given_the_last_callers_team(api, linked, program, stranger):
    await read_bank(api)
    assert "bank" not in (await (await program(stranger)).post("/api/tools/get_squad")).json()


async def test_a_revoked_token_stops_within_a_second(api, alice):
    assert (await api.post("/api/tools/get_teams")).status_code == 200
    await db_sync_to_async(alice.tokens.all().delete)()
    await asyncio.sleep(1)
    for path in ("/api/tools/get_teams", "/mcp"):
        assert (await api.post(path)).status_code == 401
