"""One site, never restarted and with no cache emptied, as the demo season moves on under it.

Each step is a real refresh. What is expected comes from the demo's copy of FPL's own pages.
"""

import asyncio
import json
from datetime import timedelta
from io import StringIO

import httpx
import pytest
from django.core.management import call_command
from django.db import connection

from accounts.tokens import issue_token
from fpldata.connections import db_sync_to_async
from fpldata.demo import calendar
from fpldata.demo.api import respond
from fpldata.demo.people import DEMO_ENTRY_ID
from tests.plugins.browser import session_of

GAMEWEEK, DOUBLE = calendar.NEXT_GAMEWEEK, calendar.DOUBLE_GAMEWEEK


@pytest.fixture
def go_to(settings):
    """`await go_to(moment)` moves the clock, refreshes, and gives a reader of FPL's pages."""

    def refresh():
        call_command("refresh_fpl", stdout=StringIO())
        connection.close()

    async def move(now):
        settings.DEMO, settings.FPL_NOW = True, now
        await asyncio.to_thread(refresh)
        return lambda path: json.loads(respond(path, now))

    return move


@pytest.fixture
async def visitor(site, alice, settings):
    """Alice over real HTTP, with both a token and a session."""
    token = await db_sync_to_async(issue_token)(alice, "Test")
    async with httpx.AsyncClient(
        base_url=site,
        headers={"Authorization": f"Bearer {token}"},
        cookies={settings.SESSION_COOKIE_NAME: await session_of(alice)},
        timeout=60,
    ) as client:
        yield client


def list_players(fpl):
    return {player["id"]: player for player in fpl("bootstrap-static")["elements"]}


def list_picks(fpl, gameweek):
    return fpl(f"entry/{DEMO_ENTRY_ID}/event/{gameweek}/picks")["picks"]


def list_prices(squad):
    return {player["code"]: round(player["price"] * 10) for player in squad["players"]}


async def test_a_price_change_a_deadline_and_a_double_gameweek(go_to, visitor):
    async def call(tool, **arguments):
        return (await visitor.post(f"/api/tools/{tool}", json=arguments)).raise_for_status().json()

    async def ask(question):
        reply = await visitor.post("/api/chat", json={"question": question})
        return reply.raise_for_status().json()

    # In midweek she links her team and tells us of a transfer that she will not make.
    fpl = await go_to(calendar.BEFORE_DEADLINE - timedelta(days=3))
    await call("link_team", team=DEMO_ENTRY_ID)
    noted = await ask("/did Lindqvar to Appleford")
    before = await call("get_squad")
    assert "Appleford" in {player["name"] for player in before["players"]}
    assert before["transfers_made"] == 1

    # Prices change in the night. Her note and her bank stay as they were.
    fpl = await go_to(calendar.BEFORE_DEADLINE)
    squad = await call("get_squad")
    prices = {player["code"]: player["now_cost"] for player in list_players(fpl).values()}
    assert list_prices(squad) == {code: prices[code] for code in list_prices(before)}
    assert list_prices(squad) != list_prices(before)
    assert squad["bank"] == before["bank"]
    for player in squad["players"]:
        paid, price = round(player["purchase_price"] * 10), prices[player["code"]]
        assert round(player["selling_price"] * 10) == min(price, (paid + price) // 2)

    # The deadline passes, and her real picks replace the note. Its chat still opens.
    fpl = await go_to(calendar.IN_PLAY)
    squad, players = await call("get_squad"), list_players(fpl)
    picked = {players[pick["element"]]["code"] for pick in list_picks(fpl, GAMEWEEK)}
    assert list_prices(squad).keys() == picked != list_prices(before).keys()
    assert (squad["gameweek"], squad.get("corrections", [])) == (GAMEWEEK + 1, [])
    assert "Appleford" in (await visitor.get(f"/chats/{noted['conversation']}/")).text
    live = await ask("/live")
    assert live["tool_calls"][0]["result"]["stage"] == "in play"

    # In the double's second matches a player has the points of both.
    fpl = await go_to(calendar.DOUBLE_IN_PLAY)
    points, players = await call("get_points"), list_players(fpl)
    assert (points["gameweek"], points["stage"]) == (DOUBLE, "in play")
    rows = fpl(f"event/{DOUBLE}/live")["elements"]
    twice = max(rows, key=lambda row: row["stats"]["minutes"])
    [player] = (await call("get_live", players=[f"#{players[twice['id']]['code']}"]))["players"]
    assert len(player["matches"]) == 2
    assert sum(match["minutes"] for match in player["matches"]) == twice["stats"]["minutes"] > 90
    without_bonus = twice["stats"]["total_points"] - twice["stats"]["bonus"]
    assert player["points"] - player.get("bonus", 0) == without_bonus
    [mine] = [row for row in (await call("get_league"))["rows"] if row.get("is_you")]
    assert mine["total"] == points["total_points"]

    # The card that she left open three weeks ago ends on its own gameweek's final score.
    history = fpl(f"entry/{DEMO_ENTRY_ID}/history")["current"][GAMEWEEK - 1]
    card = (await visitor.get(f"/runs/{live['run']}/cards/0/")).text
    assert f">{history['points'] - history['event_transfers_cost']} pts" in card
    assert "data-live" not in card
