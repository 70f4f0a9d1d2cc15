"""A database that an earlier release filled, restored and migrated as an operator would."""

import json
import os
from urllib.parse import urlsplit
from uuid import uuid4

import httpx
import psycopg
import pytest

from fpldata.demo import DEMO_NOW
from tests.fakes.claude import Script
from tests.local.processes import Running, run
from tests.releases.record import FOLDER, sign_in


@pytest.fixture
def empty_database(db):
    name, url = f"release_{uuid4().hex}", os.environ["DATABASE_URL"]
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8'")
        yield url.replace(urlsplit(url).path, f"/{name}")
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.mark.parametrize("dump", sorted(FOLDER.glob("*.dump")), ids=lambda path: path.stem)
def test_what_a_release_stored_opens_whole(dump, empty_database, claude):
    kept = json.loads(dump.with_suffix(".json").read_text())
    environment = {"DATABASE_URL": empty_database, "FPL_NOW": DEMO_NOW.isoformat()}
    environment |= {"ANTHROPIC_API_KEY": "scripted", "ANTHROPIC_BASE_URL": claude.url}
    restored = run("restore", dump, **environment)
    assert restored.returncode == 0, restored.stderr
    claude.otherwise = lambda request: Script("Still here.")

    with Running("serve", "--port=0", **environment) as web:
        headers = {"Authorization": f"Bearer {kept['token']}"}
        with httpx.Client(base_url=web.ready_at(), headers=headers, timeout=60) as client:
            sign_in(client)
            assert {c["id"] for c in client.get("/api/conversations").json()} == set(kept["chats"])
            for chat, question in kept["chats"].items():
                page = client.get(f"/chats/{chat}/").text
                assert question in page
                assert "<strong>Noted.</strong>" in page
                assert 'class="card"' in page
                assert "could not be drawn" not in page
            on_a_card = client.get("/search/", params={"q": "havardsen get_players"}).text
            assert "Deadline? get_players</b>" in on_a_card
            assert money_of(client.post("/api/tools/get_squad").json()) == money_of(kept["squad"])
            reply = client.post("/api/chat", json={"question": "And now?", "conversation": chat})
            assert reply.json()["answer"] == "Still here."
    web.says("stopped")
    assert question in json.dumps(claude.requests[-1])
    assert "card crashed" not in web.output


def money_of(squad):
    prices = {player["code"]: player["selling_price"] for player in squad["players"]}
    return squad["bank"], squad["free_transfers"], squad["chips_available"], prices
