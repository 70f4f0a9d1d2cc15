import json

import httpx2
import pytest

from chat.agent.reply import Reply
from chat.agent.stream import read_into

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
