"""Reading the model's event stream for little CPU.

The SDK's typed events cost more than all else that we do for a word, so we read the bytes.
"""

import asyncio
import re
from collections.abc import AsyncGenerator, Iterator
from typing import Any

import httpx2
import msgspec

from chat.agent.reply import Reply
from chat.tools.registry import Json

# A read costs far more than the words in it. So the busier the process, the longer each stream
# lets its words gather: no time when it is alone, and at most a twelfth of a second.
GATHER_SECONDS_PER_STREAM = 0.001
LONGEST_GATHER_SECONDS = 0.08

EVENT_END = re.compile(rb"\n\n|\r\n\r\n|\r\r")

_decode = msgspec.json.Decoder(dict).decode
_reading: set[httpx2.Response] = set()


async def read_into(reply: Reply, response: httpx2.Response) -> AsyncGenerator[str, None]:
    """Yield the text of each read."""
    unfinished = b""
    _reading.add(response)
    try:
        async for chunk in response.aiter_bytes():
            *frames, unfinished = EVENT_END.split(unfinished + chunk)
            if text := "".join(map(reply.take, events_in(frames))):
                yield text
            if reply.error:
                return
            if text and not reply.stop_reason:
                await let_words_gather(response)
    finally:
        _reading.discard(response)
        await response.aclose()


async def let_words_gather(response: httpx2.Response) -> None:
    """In the kernel, where they cost nothing. aiohttp would wake for each one."""
    seconds = min((len(_reading) - 1) * GATHER_SECONDS_PER_STREAM, LONGEST_GATHER_SECONDS)
    # The connection is None once all has arrived.
    connection = seconds and response.extensions["aiohttp"].connection
    if connection and (transport := connection.transport):
        transport.pause_reading()
        try:
            await asyncio.sleep(seconds)
        finally:
            transport.resume_reading()


async def note_transport(response: httpx2.Response) -> None:
    """The SDK's aiohttp transport gives no public way to its socket."""
    stream: Any = response.stream
    response.extensions["aiohttp"] = stream._stream._aiohttp_response


def events_in(frames: list[bytes]) -> Iterator[Json]:
    """Gateways add comments, empty pings and "[DONE]", which are no events of the model's."""
    for frame in frames:
        data = b"".join([line[5:] for line in frame.splitlines() if line.startswith(b"data:")])
        if data.lstrip().startswith(b"{"):
            yield _decode(data)
