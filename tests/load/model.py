"""A model that writes 50 deltas a second to everyone at once, and notes when it wrote each."""

import asyncio
import json
import re
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from itertools import product
from string import ascii_lowercase

from aiohttp import web

from tests.fakes.claude import Script, error_of, events_of, refusal

DELTAS_PER_SECOND = 50
TAG = re.compile(rb"\(#(\w+)\)")
# Each delta carries its serial number, in letters so that it is not taken for a figure.
SERIALS = ["zq" + "".join(letters) for letters in product(ascii_lowercase, repeat=2)]
PLACES = {serial: place for place, serial in enumerate(SERIALS, start=1)}
PARAGRAPH = ["\n\n**{}", " {}**", *[" {}"] * 20, " {}=7.5", " {}.", *["\n*\t{}", *[" {}"] * 7] * 2]


def deltas_in(frame: str) -> int:
    """How far into the answer a frame reaches."""
    at = frame.rfind("zq")
    return PLACES.get(frame[at : at + 4], 0)


def wire(event: dict) -> bytes:
    return f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode()


class Model:
    def __init__(self, deltas: int) -> None:
        self.deltas = [PARAGRAPH[n % len(PARAGRAPH)].format(SERIALS[n]) for n in range(deltas)]
        self.text = "".join(self.deltas)
        self.fault: str | None = None  # "429", "529", "error", "cut" or "stall".
        self.written_at: dict[str, list[float]] = {}  # By the question's tag.
        self.calls: Counter[str] = Counter()  # Those that it accepted, by tag.
        self.faults_dealt = self.written = self.streams = self.most_streams = 0
        self._may_end = asyncio.Event()
        self._may_end.set()

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Meanwhile, no answer ends."""
        self._may_end.clear()
        try:
            yield
        finally:
            self._may_end.set()

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[dict[str, str]]:
        """Yields the settings that point at it."""
        script, usage = Script("word", thinks=False), {"input_tokens": 100}
        events = [event async for event in events_of(script, {"model": "scripted"}, usage)]
        word = next(n for n, event in enumerate(events) if event["type"] == "content_block_delta")
        self._head = b"".join(map(wire, events[:word]))
        self._tail = b"".join(map(wire, events[word + 1 :]))
        self._body = [
            wire(events[word] | {"delta": {"type": "text_delta", "text": d}}) for d in self.deltas
        ]
        app = web.Application()
        app.router.add_post("/v1/messages", self._respond)
        runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
        try:
            url = f"http://127.0.0.1:{runner.addresses[0][1]}"
            yield {"ANTHROPIC_API_KEY": "scripted", "ANTHROPIC_BASE_URL": url}
        finally:
            await runner.cleanup()

    async def _respond(self, request: web.Request) -> web.StreamResponse:
        tag = TAG.findall(await request.read())[-1].decode()
        if self.fault in ("429", "529"):
            self.faults_dealt += 1
            return refusal(int(self.fault), "As scripted")
        self.calls[tag] += 1
        self.streams += 1
        self.most_streams = max(self.most_streams, self.streams)
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        try:
            with suppress(ConnectionError):
                await response.prepare(request)
                await self._write(response, tag)
        finally:
            self.streams -= 1
        return response

    async def _write(self, response: web.StreamResponse, tag: str) -> None:
        times = self.written_at[tag] = []
        await response.write(self._head)
        started = time.monotonic()
        for number, delta in enumerate(self._body):
            await asyncio.sleep(started + number / DELTAS_PER_SECOND - time.monotonic())
            if number and self.fault in ("error", "cut", "stall"):
                return await self._break(response)
            times.append(time.monotonic())
            self.written += 1
            await response.write(delta)
        await self._may_end.wait()
        return await response.write(self._tail)

    async def _break(self, response: web.StreamResponse) -> None:
        self.faults_dealt += 1
        if self.fault == "error":
            await response.write(wire(error_of(529, "Overloaded")))
        elif self.fault == "stall":
            await asyncio.Event().wait()
