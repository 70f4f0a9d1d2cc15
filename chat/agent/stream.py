"""Reading the model's event stream for little CPU.

The SDK's typed events cost more than all else that we do for a word, so we read the bytes.
"""

import asyncio
from collections.abc import AsyncGenerator

import httpx2
import msgspec

from chat.agent.reply import Reply

# A read costs far more than the words in it. So the busier the process, the longer each stream
# lets its words gather: no time when it is alone, and at most a twelfth of a second.
GATHER_SECONDS_PER_STREAM = 0.001
LONGEST_GATHER_SECONDS = 0.08

_decode = msgspec.json.Decoder(dict).decode
_reading: set[httpx2.Response] = set()


async def read_into(reply: Reply, response: httpx2.Response) -> AsyncGenerator[str, None]:
    """Yield the text of each read."""
    unfinished_line = b""
    _reading.add(response)
    try:
        async for chunk in response.aiter_bytes():
            *lines, unfinished_line = (unfinished_line + chunk).split(b"\n")
            events = [_decode(line[5:]) for line in lines if line.startswith(b"data:")]
            if text := "".join(map(reply.take, events)):
                yield text
            if reply.error:
                return
            if text and not reply.stop_reason:
                others = len(_reading) - 1
                await asyncio.sleep(min(others * GATHER_SECONDS_PER_STREAM, LONGEST_GATHER_SECONDS))
    finally:
        _reading.discard(response)
        await response.aclose()
