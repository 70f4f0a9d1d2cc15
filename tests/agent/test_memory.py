import json
from itertools import pairwise

import pytest

from chat.agent.digest import shorten_to_fit
from chat.models import AgentRun
from tests.fakes.claude import Script

pytestmark = pytest.mark.usefixtures("demo")


async def test_each_request_extends_the_one_before_byte_for_byte(answered, claude, stars):
    claude.will(calls=[("get_players", {"names": stars, "zzz": 1, "a": 2}), ("get_teams", {})])
    claude.otherwise = lambda request: Script("Noted: £5.5m, Ødegaard.")
    run = await answered("hello")
    named = await answered(f"and {stars[0]}?", after=run)
    for question in ("/table", "thanks"):
        run = await answered(question, after=run)
    assert len(claude.requests) == 4
    for before, after in pairwise(claude.requests):
        assert json.dumps(after["messages"]).startswith(json.dumps(before["messages"])[:-1])
        assert (before["system"], before["tools"]) == (after["system"], after["tools"])
    assert json.dumps(claude.requests[-1]).count('"type": "thinking"') == 3
    assert run.cache_read_tokens == named.cache_read_tokens + named.cache_write_tokens


async def test_thinking_is_dropped_when_the_model_changes(answered, claude, settings):
    claude.otherwise = lambda request: Script("Noted.")
    run = await answered("one")
    for model in ("another-model", settings.ANTHROPIC_MODEL, settings.ANTHROPIC_MODEL):
        settings.ANTHROPIC_MODEL = model
        run = await answered("more", after=run)
    thoughts = [json.dumps(request).count('"type": "thinking"') for request in claude.requests]
    assert thoughts == [0, 0, 0, 1]


async def test_an_edit_takes_the_place_of_the_last_question(answered, claude):
    claude.otherwise = lambda request: Script("Noted.")
    first = await answered("kept")
    typo = await answered("mistyped", after=first)
    edit = await answered("mended", after=first, replaces=typo.pk)
    sent = json.dumps(claude.requests[-1]["messages"])
    assert "kept" in sent
    assert "mistyped" not in sent
    assert edit.turn_id != typo.turn_id


async def test_a_long_chat_is_compacted_and_keeps_the_users_words(answered, claude, monkeypatch):
    monkeypatch.setattr("chat.runs.history.COMPACT_AFTER_BYTES", 6000)
    claude.otherwise = lambda request: (
        Script("**Roll.** Nothing is worth a move.")
        if request["messages"][-1]["content"][0]["type"] == "tool_result"
        else Script(calls=[("get_teams", {})])
    )
    run = await answered("Never take a hit, and save the wildcard for the double.")
    for number in range(8):
        run = await answered(f"question {number}", after=run)
    last = json.dumps(claude.requests[-1]["messages"])
    assert "Never take a hit, and save the wildcard for the double." in last
    assert "**Roll.**" in last
    assert last.count("tool_result") < 4
    assert await AgentRun.objects.filter(compacted=True).acount() >= 2
    assert await AgentRun.objects.shown().filter(status="done").acount() == 9


def test_only_the_longest_texts_are_shortened():
    assert shorten_to_fit(["no hits", "x" * 100, "y" * 50], 27) == [
        "no hits",
        "x" * 10 + "…",
        "y" * 10 + "…",
    ]
    assert shorten_to_fit(["no hits", "roll"], 11) == ["no hits", "roll"]
