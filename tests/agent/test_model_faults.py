import json
import socket

import pytest

from chat.models import AgentRun

pytestmark = pytest.mark.usefixtures("demo")


@pytest.mark.parametrize(
    ("status", "times", "notice"),
    [(429, 3, "too many questions"), (529, 3, "overloaded"), (401, 1, "key"), (400, 1, "rejected")],
)
async def test_a_refusal_keeps_the_cards(answered, claude, stars, status, times, notice):
    claude.will_refuse(status, times)
    run = await answered(f"who is {stars[0]}?")
    assert (run.status, run.answer, run.microdollars) == ("failed", "", 0)
    assert notice in run.notice
    assert str(status) in run.error
    assert run.calls[0].result


SPEND_CAP = {"details": {"error_code": "enforced_spend_limit_reached"}}
OWN_LIMIT = {"message": "You have reached your specified workspace API usage limits."}
SMALL_CONTEXT = {"type": "exceed_context_size_error"}


@pytest.mark.parametrize(
    ("status", "error", "notice", "remedy"),
    [
        (429, SPEND_CAP, "monthly spending limit", "Raise the spend limit"),
        (400, OWN_LIMIT, "monthly spending limit", "Raise the spend limit"),
        (400, {"message": "Your credit balance is too low."}, "out of credit", "Add credit"),
        (402, {}, "out of credit", "Add credit"),
        (404, {"message": "model: claude-x"}, "does not have", "ANTHROPIC_MODEL"),
        (400, {"message": "effort is not supported"}, "settings", "ANTHROPIC_EFFORT"),
        (400, {"message": "prompt is too long: 9 > 8"}, "Start a new one", "larger context"),
        (400, SMALL_CONTEXT, "context is too small", "-c 32768"),
    ],
)
async def test_a_refusal_says_what_happened_and_what_to_mend(
    answered, claude, status, error, notice, remedy
):
    claude.will_refuse(status, **error)
    run = await answered("hello")
    assert notice in run.notice
    assert "Try again" not in run.notice
    assert remedy in run.error


@pytest.mark.parametrize("status", [429, 529])
async def test_a_long_wait_is_passed_on_and_not_slept_through(answered, claude, status):
    claude.will_refuse(status, retry_after=25)
    run = await answered("hello")
    assert run.notice.endswith("Try again in 25 s.")
    assert len(claude.requests) == 1


async def test_thinking_that_fills_the_reply_is_a_failure_that_says_so(answered, claude):
    claude.will(stop_reason="max_tokens")
    claude.will_say("Better.")
    run = await answered("hello")
    assert run.status == "failed"
    assert "thought until" in run.notice
    assert "ANTHROPIC_MAX_TOKENS" in run.error
    assert (await answered("again", after=run)).answer == "Better."


async def test_thinking_that_the_api_disowns_is_dropped_for_good(answered, claude):
    for words in ("One.", "Two.", "Three.", "Four."):
        claude.will_say(words)
    run = await answered("hello")
    run.transcript[1]["content"][0]["signature"] = "another account's"
    await AgentRun.objects.filter(pk=run.pk).aupdate(transcript=run.transcript)
    for words in ("Two.", "Three.", "Four."):
        run = await answered("thanks", after=run)
        assert (run.status, run.answer) == ("done", words)
    assert (
        "different conversation" in claude.rejections.pop()
    )  # And no other, as the fixture checks.
    assert json.dumps(claude.requests[-1]).count('"type": "thinking"') == 1


async def test_a_call_with_broken_json_is_not_run_without_its_arguments(answered, claude):
    claude.will(calls=[("get_teams", '{"names": ["Ars'), ("get_teams", {})])
    claude.will_say("Done.")
    run = await answered("hello")
    assert [call.result is not None for call in run.calls if call.round] == [False, True]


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


async def test_a_run_has_a_time_limit(answered, claude, settings):
    settings.MAX_RUN_SECONDS = 0.2
    claude.will_say("One two", hold_after=1)
    run = await answered("hello")
    assert (run.status, run.error) == ("failed", "The run passed its time limit.")


async def test_a_whole_reply_stands_though_its_connection_drops(answered, claude):
    claude.will_say("One two", hold_after=99, fault="drop")
    run = await answered("hello")
    assert (run.status, run.answer, run.model_calls) == ("done", "One two", 1)
