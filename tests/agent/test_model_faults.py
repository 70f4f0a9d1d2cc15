import socket

import pytest

pytestmark = pytest.mark.usefixtures("demo")


@pytest.mark.parametrize(
    ("status", "times", "notice"),
    [(429, 3, "overloaded"), (529, 3, "overloaded"), (401, 1, "key"), (400, 1, "rejected")],
)
async def test_a_refusal_keeps_the_cards(answered, claude, stars, status, times, notice):
    claude.will_refuse(status, times)
    run = await answered(f"who is {stars[0]}?")
    assert (run.status, run.answer, run.microdollars) == ("failed", "", 0)
    assert notice in run.notice
    assert str(status) in run.error
    assert run.calls[0].result


async def test_a_passing_overload_is_not_seen(answered, claude):
    claude.will_refuse(529, times=2)
    claude.will_say("Here.")
    assert (await answered("hello")).answer == "Here."


@pytest.mark.slow  # The SDK backs off between its three tries.
async def test_a_model_that_is_down(answered, claude, settings):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        settings.ANTHROPIC_BASE_URL = f"http://127.0.0.1:{unused.getsockname()[1]}"
        run = await answered("hello")
    assert "could not be reached" in run.notice


@pytest.mark.parametrize("fault", ["error", "cut", "drop"])
async def test_a_stream_that_breaks_keeps_its_words_and_can_be_retried(answered, claude, fault):
    claude.will_say("One two three", hold_after=2, fault=fault, word_seconds=0.01)
    claude.will_say("Whole.")
    run = await answered("hello")
    assert (run.status, run.answer) == ("failed", "One two")
    assert run.output_tokens > 1
    retry = await answered("hello", after=run, replaces=run.pk)
    assert retry.answer == "Whole."
    assert claude.requests[0]["messages"] == claude.requests[1]["messages"]


@pytest.mark.parametrize("fault", ["error", "cut"])
async def test_a_stream_that_breaks_before_a_word_is_tried_again(answered, claude, fault):
    claude.will_say("Lost", fault=fault)
    claude.will_say("Found.")
    run = await answered("hello")
    assert (run.status, run.answer, run.model_calls) == ("done", "Found.", 2)


async def test_a_stall_ends_the_run(answered, claude, settings):
    settings.ANTHROPIC_STALL_SECONDS = 0.5
    claude.will_say("One two", hold_after=1)
    run = await answered("hello")
    assert run.status == "failed"
    assert "stopped responding" in run.notice


async def test_a_run_has_a_time_limit(answered, claude, monkeypatch):
    monkeypatch.setattr("chat.runs.execution.RUN_SECONDS", 0.2)
    claude.will_say("One two", hold_after=1)
    run = await answered("hello")
    assert (run.status, run.error) == ("failed", "The run passed its time limit.")


async def test_a_whole_reply_stands_though_its_connection_drops(answered, claude):
    claude.will_say("One two", hold_after=99, fault="drop")
    run = await answered("hello")
    assert (run.status, run.answer, run.model_calls) == ("done", "One two", 1)
