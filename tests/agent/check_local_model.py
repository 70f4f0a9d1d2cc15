"""The assistant against a real model on a local server. `make test` does not collect this file.

    LOCAL_MODEL_URL=http://127.0.0.1:8080 uv run pytest -s tests/agent/check_local_model.py

It proves the protocol, and says nothing of the answers' quality.
"""

import os

import pytest

from chat.agent import prompt
from chat.agent.lookahead.router import Routing
from chat.agent.probe import probe_model
from chat.runs.follow import finished, follow
from chat.runs.runner import this_runner
from chat.runs.start import ask
from chat.tools.registry import all_tools

pytestmark = pytest.mark.usefixtures("demo", "claude_server", "local_model")


@pytest.fixture
def local_model(configure_model, monkeypatch):
    configure_model(FPLCHAT_LOCAL_MODEL_URL=os.environ["LOCAL_MODEL_URL"])
    monkeypatch.setattr("chat.agent.loop.route_question", lambda _: Routing())  # So it must call.
    if os.getenv("LOCAL_MODEL_FEW_TOOLS"):  # A fifth of the prompt, for a slow machine.
        few = {name: all_tools()[name] for name in ("get_gameweek", "get_players")}
        monkeypatch.setattr(prompt, "all_tools", lambda: few)
    prompt.prefix_for.cache_clear()
    yield
    prompt.prefix_for.cache_clear()


def show(run):
    calls = [(call.name, call.arguments) for call in run.calls]
    print(f"\n{run.question!r}: {run.status}, {calls}, {run.answer!r} {run.error}")


async def test_an_answer_streams_and_costs_nothing(alice):
    run = await ask(alice, "Say hello in one short sentence.")
    seen = {state.answer async for state in follow(run)} - {""}
    show(run := await finished(run))
    assert (run.status, run.microdollars) == ("done", 0)
    assert len(seen) > 1
    assert run.output_tokens > 0


async def test_a_tool_round_and_a_follow_up(answered):
    run = await answered("Call get_gameweek with no arguments. Then tell me the deadline.")
    show(run)
    assert run.status == "done"
    assert any(call.round and call.result for call in run.calls)
    assert run.answer.strip()
    show(run := await answered("Thanks. Say goodbye in one short sentence.", after=run))
    assert run.status == "done"
    assert run.answer.strip()


async def test_stop_keeps_the_words_and_the_chat_goes_on(alice, answered):
    run = await ask(alice, "Explain in ten long sentences what Fantasy Premier League is.")
    async for state in follow(run):
        if state.answer and state.is_live:
            this_runner().stop(run.pk)
    show(run := state)
    assert run.status == "stopped"
    assert run.answer
    show(run := await answered("Say goodbye in one short sentence.", after=run))
    assert run.status == "done"


async def test_the_probe_passes():
    result = await probe_model()
    print(f"\n{result.message}")
    assert result.works
