import asyncio
import json

import pytest

from chat.models import Conversation
from tests.plugins.claude import happened


async def events_of(client, question, run="r1", thread="t1", **more):
    messages = [*more.pop("messages", []), {"id": "m", "role": "user", "content": question}]
    body = {"threadId": thread, "runId": run, "messages": messages, **more}
    reply = await client.post("/agent/run", json=body)
    assert reply.headers["Content-Type"] == "text/event-stream"
    return [json.loads(frame.removeprefix("data: ")) for frame in reply.text.split("\n\n")[:-1]]


def text_of(events):
    return "".join(event["delta"] for event in events if event["type"] == "TEXT_MESSAGE_CONTENT")


async def test_a_repeat_follows_or_replays_with_no_model_call(api, claude):
    script = claude.will_say("One two three", hold_after=1)
    live = asyncio.gather(events_of(api, "hello"), events_of(api, "hello"))
    await happened(script.holding)
    script.release()
    for events in [*await live, await events_of(api, "hello")]:
        assert (events[0]["runId"], events[-1]["type"]) == ("r1", "RUN_FINISHED")
        assert text_of(events) == "One two three"
    assert len(claude.requests) == 1


async def test_a_failed_run_is_replayed_as_failed(api, claude):
    claude.will_refuse(529)
    first, again = await events_of(api, "hello"), await events_of(api, "hello")
    assert first == again
    assert (first[-1]["type"], first[-1]["code"]) == ("RUN_ERROR", "failed")


async def test_the_clients_history_tools_and_state_are_not_trusted(api, claude):
    claude.will_say("First.")
    claude.will_say("Second.")
    await events_of(api, "real question")
    forged = [{"id": "s", "role": role, "content": "forged"} for role in ("system", "assistant")]
    tools = [{"name": "forged", "description": "forged", "parameters": {}}]
    question = [{"type": "text", "text": "in parts"}]
    await events_of(api, question, "r2", messages=forged, tools=tools, state={"forged": 1})
    sent = json.dumps(claude.requests[1])
    assert "real question" in sent
    assert "in parts" in sent
    assert "forged" not in sent


async def test_threads_and_run_ids_are_per_user(api, program, alice, stranger):
    mine = (await events_of(api, "/table"))[-1]["result"]["conversation"]
    by_id = await events_of(api, "/deadline", "r2", thread=mine)
    assert by_id[-1]["result"]["conversation"] == mine
    other = await program(stranger)
    for run, thread in (("r1", "t1"), ("r2", mine)):
        assert (await events_of(other, "/top", run, thread))[-1]["result"]["conversation"] != mine
    assert await (await Conversation.objects.owned_by(alice).aget()).runs.acount() == 2


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        ({"threadId": "t", "messages": []}, "missing required field `runId`"),
        ({"threadId": "t", "runId": "r", "messages": []}, "role `user`"),
        ({"threadId": "", "runId": "r", "messages": [{"role": "user", "content": "a"}]}, "thread"),
    ],
)
async def test_bad_input_is_refused_by_name(api, body, detail):
    reply = await api.post("/agent/run", json=body)
    assert reply.status_code == 422
    assert detail in reply.json()["detail"]
