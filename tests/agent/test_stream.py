import json

import anthropic
import httpx2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat.agent.reply import Reply
from chat.agent.stream import read_into
from tests.fakes.claude import block_events

WORDS = "Ødegaard\u2028£7.8m"
EVENTS = [
    {"type": "message_start", "message": {"usage": {"input_tokens": 9}}},
    {"type": "not_yet_invented"},
    {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
    {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": WORDS}},
    {"type": "content_block_stop", "index": 0},
    {"type": "message_delta", "delta": {"stop_reason": "end_turn"}},
    {"type": "message_delta", "delta": {}, "usage": {"output_tokens": 4}},
    {"type": "message_stop"},
]


def body_of(line_end, indent):
    lines = [": a comment", "", "event: ping", "data:", ""]
    for event in EVENTS:
        data = json.dumps(event, ensure_ascii=False, indent=indent).split("\n")
        lines += [f"event: {event['type']}", *(f"data:{line}" for line in data), ""]
    return line_end.join([*lines, "data: [DONE]", "", ""]).encode()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("chunk_size", [1, 7, 10_000])
async def test_a_reply_is_the_same_however_its_events_are_framed(line_end, indent, chunk_size):
    body, reply = body_of(line_end, indent), Reply()

    async def chunks():
        for start in range(0, len(body), chunk_size):
            yield body[start : start + chunk_size]

    texts = [text async for text in read_into(reply, httpx2.Response(200, content=chunks()))]
    assert (texts, reply.stop_reason) == ([WORDS], "end_turn")
    assert reply.usage == {"input_tokens": 9, "output_tokens": 4}


TEXTS = st.text(max_size=12)
INPUTS = st.dictionaries(
    TEXTS, st.integers(-99, 99) | TEXTS | st.lists(TEXTS, max_size=2), max_size=3
)


@st.composite
def blocks(draw, index):
    """A block's start, and its deltas."""
    kind = draw(st.sampled_from(["text", "thinking", "redacted_thinking", "tool_use"]))
    pieces = draw(st.lists(TEXTS, max_size=3))
    if kind == "text":
        return {"type": kind, "text": ""}, [{"type": "text_delta", "text": p} for p in pieces]
    if kind == "redacted_thinking":
        return {"type": kind, "data": "opaque"}, []
    if kind == "thinking":
        deltas = [{"type": "thinking_delta", "thinking": piece} for piece in pieces]
        deltas.append({"type": "signature_delta", "signature": f"signed {index}"})
        return {"type": kind, "thinking": "", "signature": ""}, deltas
    whole = json.dumps(draw(INPUTS))
    cut = draw(st.integers(0, len(whole)))
    start = {"type": kind, "id": f"toolu_{index}", "name": "get_teams"}
    start |= draw(st.sampled_from([{"input": {}}, {}]))  # llama.cpp leaves it out.
    return start, [
        {"type": "input_json_delta", "partial_json": p} for p in (whole[:cut], whole[cut:])
    ]


@st.composite
def streams(draw):
    """Blocks start in order, and from then on their events mingle in any way."""
    usage = {"input_tokens": draw(st.integers(0, 99)), "output_tokens": 1}
    events = [{"type": "message_start", "message": {"content": [], "usage": usage}}]
    count, started, waiting = draw(st.integers(1, 4)), 0, []
    while choices := waiting + [None] * (started < count):
        if queue := choices[draw(st.integers(0, len(choices) - 1))]:
            events.append(queue.pop(0))
            waiting = [queue for queue in waiting if queue]
        else:
            start, *rest = block_events(started, *draw(blocks(started)))
            events.append(start)
            started, waiting = started + 1, [*waiting, rest]
    ending = {"delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 7}}
    events += [{"type": "message_delta"} | ending, {"type": "message_stop"}]
    return "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events).encode()


@given(streams())
@settings(derandomize=True, database=None, deadline=None, max_examples=60)
async def test_a_reply_equals_the_one_that_the_sdk_puts_together(body):
    transport = httpx2.MockTransport(lambda request: httpx2.Response(200, content=body))
    async with (
        anthropic.AsyncAnthropic(
            api_key="k", http_client=httpx2.AsyncClient(transport=transport)
        ) as sdk,
        sdk.messages.stream(model="any", max_tokens=9, messages=[]) as stream,
    ):
        their_text = "".join([text async for text in stream.text_stream])
        theirs = (await stream.get_final_message()).to_dict(exclude_none=True)
    reply = Reply()
    texts = [text async for text in read_into(reply, httpx2.Response(200, content=body))]
    assert "".join(texts) == their_text
    assert reply.blocks == theirs["content"]
    assert (reply.stop_reason, reply.usage) == (theirs["stop_reason"], theirs["usage"])
