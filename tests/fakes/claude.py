"""A scripted Messages API on loopback, for the real SDK to talk to.

`python -m tests.fakes.claude --port N` serves a fixed answer, for trying the page by hand.
"""

import argparse
import asyncio
import json
import re
import threading
from collections import deque
from dataclasses import dataclass, field
from uuid import uuid4

from aiohttp import web

from tests.fakes.claude_rules import Invalid, PromptCache, signature_for, validate

ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}


@dataclass
class Script:
    """One reply. `hold_after` and `fault` act once that many words have been sent."""

    text: str = ""
    calls: list = field(default_factory=list)  # Of (name, arguments).
    stop_reason: str | None = None
    status: int = 200
    error: dict = field(default_factory=dict)  # Fields of a refusal's error, such as its message.
    retry_after: int | None = None
    thinks: bool = True
    interleaves: bool = False  # As llama.cpp: calls start with no input, and all blocks end last.
    word_seconds: float = 0
    hold_after: int | None = None  # Wait for `release()`; without it, a stall.
    fault: str | None = None  # "error" in the stream, "cut" cleanly, or "drop" the connection.
    holding: threading.Event = field(default_factory=threading.Event)
    released: threading.Event = field(default_factory=threading.Event)
    hung_up: threading.Event = field(default_factory=threading.Event)  # By the client.

    def release(self):
        self.released.set()


class Claude:
    def __init__(self, port=0):
        self.reset()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.url = self._wait_for(self._listen(port))

    def reset(self):
        self.scripts = deque()
        self.requests = []
        self.rejections = []
        self.cache = PromptCache()
        self.otherwise = None  # A function from a request to a Script, for when none is queued.

    def will(self, **script):
        self.scripts.append(Script(**script))
        return self.scripts[-1]

    def will_say(self, text, **script):
        return self.will(text=text, **script)

    def will_call(self, name, /, **arguments):
        return self.will(calls=[(name, arguments)])

    def will_refuse(self, status, times=3, retry_after=None, **error):
        """The SDK tries three times."""
        for _ in range(times):
            self.will(status=status, error=error, retry_after=retry_after)

    def close(self):
        self._wait_for(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _wait_for(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _listen(self, port):
        app = web.Application(client_max_size=32 * 2**20)
        app.router.add_post("/v1/messages", self._respond)
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", port, backlog=1024).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _respond(self, http):
        if not http.headers.get("authorization", "").removeprefix("Bearer").strip():
            return refusal(401, "An API key is required")
        self.requests.append(request := await http.json())
        try:
            validate(request)
            script = self._next_script(request)
        except Invalid as error:
            self.rejections.append(str(error))
            return refusal(400, str(error))
        if script.status != 200:
            return refusal(
                script.status,
                retry_after=script.retry_after,
                **{"message": "As scripted"} | script.error,
            )
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await response.prepare(http)
        try:
            async for event in events_of(script, request, self.cache.usage_of(request)):
                await response.write(
                    f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode()
                )
        except (asyncio.CancelledError, ConnectionError):
            script.hung_up.set()
            return response
        if script.fault == "drop":
            http.transport.abort()
        return response

    def _next_script(self, request):
        if not self.scripts and not self.otherwise:
            raise Invalid("the test scripted no reply to this request")
        script = self.scripts.popleft() if self.scripts else self.otherwise(request)
        if script.calls and request.get("tool_choice") == {"type": "none"}:
            raise Invalid("the test scripted a call where the model could make none")
        return script


def error_of(status, message, **fields):
    return {"type": "error", "error": {"type": ERROR_TYPES[status], "message": message} | fields}


def refusal(status, message, retry_after=None, **fields):
    headers = {"retry-after": str(retry_after)} if retry_after else {"retry-after-ms": "1"}
    return web.json_response(error_of(status, message, **fields), status=status, headers=headers)


def block_events(index, start, deltas):
    yield {"type": "content_block_start", "index": index, "content_block": start}
    for delta in deltas:
        yield {"type": "content_block_delta", "index": index, "delta": delta}
    yield {"type": "content_block_stop", "index": index}


def blocks_in(script, request):
    if script.thinks:
        signature = signature_for(request, request["messages"])
        thought = {"type": "thinking_delta", "thinking": "Weighing it up."}
        deltas = [thought, {"type": "signature_delta", "signature": signature}]
        yield {"type": "thinking", "thinking": "", "signature": ""}, deltas
    if script.text:
        words = re.findall(r"\s*\S+|\s+", script.text)
        yield {"type": "text", "text": ""}, [{"type": "text_delta", "text": w} for w in words]
    for name, arguments in script.calls:
        whole = arguments if isinstance(arguments, str) else json.dumps(arguments)
        deltas = [{"type": "input_json_delta", "partial_json": p} for p in (whole[:5], whole[5:])]
        yield {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": name, "input": {}}, deltas


async def events_of(script, request, usage):
    message = {"id": f"msg_{uuid4().hex}", "type": "message", "role": "assistant", "content": []}
    message |= {"model": request["model"], "usage": usage | {"output_tokens": 1}}
    yield {"type": "message_start", "message": message}
    yield {"type": "ping"}
    words, interrupt_at = 0, script.hold_after or (0 if script.fault else script.hold_after)
    stops = []
    for index, (start, deltas) in enumerate(blocks_in(script, request)):
        if script.interleaves:
            start.pop("input", None)
        for event in block_events(index, start, deltas):
            if script.interleaves and event["type"] == "content_block_stop":
                stops.append(event)
                continue
            if words == interrupt_at:
                if script.fault == "error":
                    yield error_of(529, "Overloaded")
                if script.fault:
                    return
                script.holding.set()
                while not script.released.is_set():  # noqa: ASYNC110 (set by another thread)
                    await asyncio.sleep(0.005)
            yield event
            if event.get("delta", {}).get("type") == "text_delta":
                words += 1
                await asyncio.sleep(script.word_seconds)
    for event in stops:
        yield event
    stop_reason = script.stop_reason or ("tool_use" if script.calls else "end_turn")
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": stop_reason, "stop_sequence": None},
        "usage": {"output_tokens": words + 20 * len(script.calls) + 5},
    }
    yield {"type": "message_stop"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--say", default="**This is a scripted reply.** It is the same each time.")
    options = parser.parse_args()
    claude = Claude(options.port)
    claude.otherwise = lambda request: Script(options.say, word_seconds=0.02)
    print(f"export ANTHROPIC_API_KEY=scripted ANTHROPIC_BASE_URL={claude.url}", flush=True)
    threading.Event().wait()


if __name__ == "__main__":
    main()
