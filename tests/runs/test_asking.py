import asyncio
import json
from uuid import uuid4

import psycopg
import pytest

from chat.models import QUESTION_LENGTH, AgentRun, Conversation
from chat.runs.follow import finished
from chat.runs.refusal import RequestRejected
from chat.runs.start import ask
from tests.fakes.claude import Script

pytestmark = pytest.mark.usefixtures("demo", "answered")


async def refusal(*arguments, **options):
    with pytest.raises(RequestRejected) as raised:
        await ask(*arguments, **options)
    return raised.value.status, str(raised.value)


async def test_simultaneous_duplicates_give_one_run(alice, claude):
    claude.will_say("Once.")
    runs = await asyncio.gather(*(ask(alice, "hello", key="k") for _ in range(6)))
    ends = await asyncio.gather(*map(finished, runs))
    assert {(run.pk, run.answer) for run in ends} == {(runs[0].pk, "Once.")}
    assert (len(claude.requests), await Conversation.objects.acount()) == (1, 1)


async def test_no_race_makes_postgres_refuse_and_so_log_a_question(alice, claude, monkeypatch):
    refused, execute = [], psycopg.Cursor.execute

    def note_refusals(cursor, *arguments, **options):
        try:
            return execute(cursor, *arguments, **options)
        except psycopg.Error as error:
            refused.append(error)
            raise

    monkeypatch.setattr(psycopg.Cursor, "execute", note_refusals)
    claude.otherwise = lambda request: Script("Held up.", hold_after=1)
    asked = (ask(alice, "secret", key=key, thread="new") for key in "aaabc")
    outcomes = await asyncio.gather(*asked, return_exceptions=True)
    assert {outcome.status for outcome in outcomes} <= {"queued", "running", 409}
    assert (await AgentRun.objects.acount(), refused) == (1, [])


@pytest.mark.parametrize("status", [200, 400])
async def test_a_repeat_replays_with_no_model_call(answered, claude, status):
    claude.will_say("Once.", status=status)
    first, again = await answered("hello", key="k"), await answered(" hello\r\n", key="k")
    assert (again.pk, again.status, again.answer) == (first.pk, first.status, first.answer)
    assert len(claude.requests) == 1


async def test_a_key_belongs_to_one_question_of_one_user(answered, alice, stranger):
    mine, other_chat = await answered("/table", key="k"), await answered("/table")
    assert (await refusal(alice, "/deadline", key="k"))[0] == 409
    elsewhere = await refusal(alice, "/table", key="k", conversation_id=other_chat.conversation_id)
    assert elsewhere[0] == 409
    assert (await answered("/deadline", key="k", user=stranger)).pk != mine.pk


async def test_a_strangers_conversation_looks_like_a_missing_one(answered, stranger):
    mine = await answered("/table")
    assert await refusal(stranger, "hi", conversation_id=mine.conversation_id) == await refusal(
        stranger, "hi", conversation_id=uuid4()
    )
    assert (await refusal(stranger, "hi", replaces=mine.pk))[0] == 409
    assert await AgentRun.objects.shown().acount() == await Conversation.objects.acount() == 1


async def test_a_conversation_answers_one_question_at_a_time(alice, claude):
    script = claude.will_say("Slow answer.", hold_after=1)
    run = await ask(alice, "hello")
    for options in ({}, {"replaces": run.pk}):
        status, why = await refusal(alice, "more", conversation_id=run.conversation_id, **options)
        assert (status, why) == (409, "This chat is still answering. Wait, or stop it.")
    script.release()
    assert not (await finished(run)).replaced


async def test_only_the_last_question_can_be_replaced(answered, alice):
    first = await answered("/table")
    await answered("/deadline", after=first)
    options = {"conversation_id": first.conversation_id, "replaces": first.pk}
    assert (await refusal(alice, "/table", **options))[0] == 409


@pytest.mark.parametrize(
    ("question", "key", "why"),
    [
        (" \0\n", None, "empty"),
        ("x" * (QUESTION_LENGTH + 1), None, "4,000 characters"),
        ("hello", "k" * 201, "1 to 200"),
        ("hello", "k\0", "printable"),
    ],
)
async def test_bad_input_is_refused_by_name(alice, question, key, why):
    assert why in (await refusal(alice, question, key=key))[1]


async def test_what_is_not_text_is_dropped(answered):
    assert (await answered("/tab\0le\ud800")).question == "/table"


async def test_a_full_chat_says_so(answered, alice, monkeypatch):
    monkeypatch.setattr("chat.runs.start.TURNS_PER_CONVERSATION", 1)
    run = await answered("/table")
    assert "Start a new one" in (await refusal(alice, "hi", conversation_id=run.conversation_id))[1]


async def test_past_the_rate_limit_only_repeats_are_served(answered, alice, settings):
    first = await answered("/table", key="k")
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"questions": 0}
    assert (await refusal(alice, "/deadline"))[0] == 429
    assert (await answered("/table", key="k")).pk == first.pk


async def test_one_user_cannot_fill_a_process(alice, stranger, claude, settings):
    settings.MAX_RUNS_PER_PROCESS = 20
    claude.otherwise = lambda request: Script("Held up.", hold_after=1)
    outcomes = await asyncio.gather(*(ask(alice, "hi") for _ in range(5)), return_exceptions=True)
    assert [getattr(o, "status", None) == 429 for o in outcomes].count(True) == 3
    assert (await ask(stranger, "hi")).is_live


async def test_a_full_process_says_busy(alice, stranger, claude, settings):
    settings.MAX_RUNS_PER_PROCESS = 1
    claude.otherwise = lambda request: Script("Held up.", hold_after=1)
    await ask(alice, "hi")
    assert await refusal(stranger, "hi") == (503, "We are very busy. Try again in a few seconds.")


async def test_a_full_process_refuses_without_postgres_but_knows_a_repeat(
    alice, claude, settings, monkeypatch
):
    settings.MAX_RUNS_PER_PROCESS = 1
    claude.otherwise = lambda request: Script("Held up.", hold_after=1)
    first = await ask(alice, "hi", key="first")
    assert (await ask(alice, "hi", key="first")).pk == first.pk
    monkeypatch.delattr("chat.runs.start.db_sync_to_async")
    for _ in range(2):
        assert (await refusal(alice, "hi", key="second"))[0] == 503


async def test_a_run_stores_its_usage_and_timings(answered, claude, stars):
    claude.will_say("He is good.")
    run = await answered(f"who is {stars[0]}?")
    stored = await AgentRun.objects.aget(pk=run.pk)
    assert json_of(stored) == json_of(run)
    assert stored.first_card_ms <= stored.first_token_ms
    assert stored.cache_write_tokens > 512
    assert stored.microdollars == pytest.approx(
        stored.cache_write_tokens * 2.5 + stored.output_tokens * 10, abs=1
    )


def json_of(run):
    names = [field.attname for field in AgentRun._meta.fields if field.name != "lease_until"]
    return json.dumps({name: getattr(run, name) for name in names}, default=str)
