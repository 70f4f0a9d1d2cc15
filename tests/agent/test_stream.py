import httpx2
import pytest

from chat.agent.reply import Reply
from chat.agent.stream import read_into

EVENTS = """\
event: content_block_start
data: {"type":"content_block_start","content_block":{"type":"text","text":""}}

: a comment

event: content_block_delta
data:{"type":"content_block_delta","delta":{"type":"text_delta","text":"Ødegaard, "}}

event: a_later_kind
data: {"type":"a_later_kind"}

event: content_block_delta
data: {"type":"content_block_delta","delta":{"type":"text_delta","text":"£8.5m\\n\\ndata: x"}}

"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("size", [1, 7, 10_000])
async def test_the_text_is_the_same_wherever_the_network_cuts_it(size, newline):
    async def chunks(wire):
        for start in range(0, len(wire), size):
            yield wire[start : start + size]

    reply = Reply()
    response = httpx2.Response(200, content=chunks(EVENTS.replace("\n", newline).encode()))
    texts = [text async for text in read_into(reply, response)]
    assert "".join(texts) == reply.text == "Ødegaard, £8.5m\n\ndata: x"
