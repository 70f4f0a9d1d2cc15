"""A question's first cards: waiting for slow ones, and answering with no model."""

import asyncio
from dataclasses import replace

import pytest
from django.template.loader import get_template
from msgspec.json import encode

from chat.agent import loop
from chat.agent.events import RunFailed
from chat.agent.lookahead.question import Question
from chat.agent.lookahead.router import route_question
from chat.agent.verdicts import verdict_template, with_verdict
from chat.api import agui
from chat.runs.follow import finished, follow
from chat.runs.start import ask
from chat.tools.calls import Call
from chat.tools.registry import all_tools
from chat.web.page.cards import render_card_body
from chat.web.page.follow_ups import suggest_follow_ups
from chat.web.page.turns import render_turn
from fpldata.demo.people import DEMO_ENTRY_ID
from tests.agent.questions.cases import texts_in
from tests.commands.scoring import linked_context


@pytest.fixture
def gate(monkeypatch):
    """`get_gameweek` waits until this is set."""
    opened, tool = asyncio.Event(), all_tools()["get_gameweek"]

    async def wait_then_answer(ctx, **arguments):
        await opened.wait()
        return tool.function(ctx, **arguments)

    monkeypatch.setitem(all_tools(), tool.name, replace(tool, function=wait_then_answer))
    return opened


def last_request(claude):
    return " ".join(texts_in(claude.requests[-1]["messages"][-1]))


async def open_when(gate, run, condition):
    async for state in follow(run):
        if condition(state):
            gate.set()
    return await finished(run)


async def test_the_model_waits_for_a_slow_look_up(demo, alice, claude, gate, monkeypatch):
    monkeypatch.setattr(loop, "HOLD_SECONDS", 60)
    claude.will_say("Saturday.")
    run = await open_when(gate, await ask(alice, "deadline?"), lambda state: state.calls)
    assert '<lookup>get_gameweek({}) = {"data_age"' in last_request(claude)
    assert run.model_calls == 1


async def test_a_card_that_misses_the_wait_lands_after_the_words(
    demo, alice, claude, gate, monkeypatch
):
    monkeypatch.setattr(loop, "HOLD_SECONDS", 0.01)
    claude.will_say("Saturday.")
    run = await open_when(gate, await ask(alice, "deadline?"), lambda state: state.answer)
    assert "Still running" in last_request(claude)
    assert (run.answer, [call.name for call in run.cards]) == ("Saturday.", ["get_gameweek"])


async def test_a_late_card_still_lands_when_the_model_fails(demo, alice, claude, gate, monkeypatch):
    async def fail(*_, **__):
        asyncio.get_running_loop().call_later(0.05, gate.set)
        raise RunFailed("Over budget.")
        yield

    monkeypatch.setattr(loop, "HOLD_SECONDS", 0)
    monkeypatch.setattr("chat.agent.claude.stream_reply", fail)
    run = await finished(await ask(alice, "deadline?"))
    assert (run.notice, [call.name for call in run.cards]) == ("Over budget.", ["get_gameweek"])


async def test_with_no_model_a_card_is_waited_for_and_has_a_verdict(demo, alice, gate, monkeypatch):
    monkeypatch.setattr(loop, "HOLD_SECONDS", 0)
    run = await open_when(gate, await ask(alice, "deadline?"), lambda state: state.calls)
    page = render_turn(run)
    assert '<p class="card-verdict">The GW' in page
    assert (run.notice, "ANTHROPIC_API_KEY" in page) == ("", False)


async def test_with_a_model_a_card_has_no_verdict(demo, answered, claude):
    claude.will_say("Saturday.")
    assert [call.verdict for call in (await answered("deadline?")).cards] == [""]


async def test_a_statement_is_saved_by_one_tap_and_not_before(demo, answered):
    await answered(f"fantasy.premierleague.com/entry/{DEMO_ENTRY_ID}/event/3")
    said = await answered("my bank is actually 3.7")
    assert said.calls == []
    assert (await answered("/team")).calls[0].facts["bank"] != 3.7
    (button, *_) = suggest_follow_ups(said)
    await answered(button.text, button=encode(button.action).decode())
    assert (await answered("/team")).calls[0].facts["bank"] == 3.7


async def test_the_squad_goes_to_the_model_unseen_and_only_when_it_is_new(demo, answered, claude):
    await answered(f"/team {DEMO_ENTRY_ID}")
    run, sent = None, []
    for question in ("hello", "hello", "/did 2.5 itb", "hello"):
        claude.reset()
        claude.will_say("Hello.")
        run = await answered(question, after=run)
        sent.append([call.name for call in run.calls if call.background])
    assert sent == [["get_squad"], [], [], ["get_squad"]]


async def test_with_no_model_small_talk_gets_a_reply(demo, answered):
    assert "I only help with FPL" in (await answered("tell me a joke")).notice


@pytest.mark.parametrize("tool", all_tools().values(), ids=all_tools())
def test_every_card_has_a_verdict(tool):
    assert get_template(verdict_template(tool))


def test_a_verdict_is_one_line_of_text():
    result = {"name": "<b>Tom & Jo's</b>\n XI", "your_rank": 1}
    verdict = with_verdict(Call("get_league", result=result)).verdict
    assert verdict == "You are top of <b>Tom & Jo's</b> XI."


def test_whether_to_triple_captain_is_answered_before_on_whom():
    question = Question(linked_context(1001), "should i triple captain haaland this week", ())
    shown = [call.name for call in route_question(question).calls if not call.background]
    assert shown == ["time_chip", "rank_captains"]


def test_a_plans_verdict_says_when_the_other_chips_are_played():
    chips = [("Bench Boost", 33), ("Free Hit", 34), ("Wildcard", None)]
    result = {
        "this_week": "Bench Boost: no transfer",
        "weeks": [{"gameweek": 33, "captain": "Ada"}],
        "chip_plan": [
            {"card": {"name": name}, "gameweek": week, "expires_after_gameweek": 38}
            for name, week in chips
        ],
    }
    assert with_verdict(Call("plan_transfers", result=result)).verdict == (
        "Bench Boost: no transfer. Captain Ada. Free Hit in GW34. Wildcard by GW38."
    )


def test_a_plans_verdict_says_how_sure_it_is():
    moves = [{"pct": 13}, {"pct": 7, "is_the_plan": True}]
    sure = {"first_moves": moves, "most_sold": [{"name": "Ada", "pct": 91}]}
    call = Call("plan_transfers", result={"this_week": "Ada → Bo", "how_sure": sure})
    assert with_verdict(call).verdict == (
        "Ada → Bo. That exact move wins 7% of the time when the forecast shifts."
        " Ada is sold in 91%."
    )


def test_a_transfer_between_positions_is_refused_as_such():
    sell, buy = {"name": "Ada", "position": "FWD"}, {"name": "Bo", "position": "MID"}
    call = Call("check_transfers", result={"sell": [sell], "buy": [buy], "left_to_spend": None})
    assert with_verdict(call).verdict == "You cannot: Ada is a FWD and Bo is a MID."


@pytest.mark.parametrize(("verdict", "times"), [("Wait for GW36.", 1), ("No: Wait for GW36.", 2)])
def test_a_verdict_that_the_card_already_gives_is_not_repeated(verdict, times):
    call = Call("time_chip", result={"verdict": "Wait for GW36"}, verdict=verdict)
    assert render_card_body(call).count("Wait for GW36") == times


async def test_agui_fills_a_long_silence_with_comments(monkeypatch):
    monkeypatch.setattr(agui, "KEEP_ALIVE_SECONDS", 0.001)
    spoken = asyncio.Event()

    async def think():
        await spoken.wait()
        yield "data: {}\n\n"

    frames = agui.keep_alive(think())
    assert await anext(frames) == ": keep-alive\n\n"
    spoken.set()
    assert [frame async for frame in frames][-1] == "data: {}\n\n"
