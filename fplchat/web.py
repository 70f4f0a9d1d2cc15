"""Daphne, with bounded requests and a shutdown that lets answers finish.

Importing this installs Twisted's reactor, so only `serve` does.
"""

import asyncio
import json
import signal
import socket
from collections.abc import Awaitable, Callable
from typing import Any

from fplchat.loop import loop

# isort: split
from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.server import Server, reactor
from django.conf import settings

from chat.warmup import warm_up
from fplchat.sockets import BoundedSocket
from fpldata.store import keep_current

MAX_FRAME_BYTES = 256 * 1024
LAST_FRAMES_SECONDS = 0.25
LAST_REQUESTS_SECONDS = 5
# How much of a refused body is read and dropped. A client that is cut off while it is still
# sending sees a reset, not the reason.
MAX_DISCARDED_BYTES = 64 * 1024 * 1024


class BoundedRequest(WebRequest):  # type: ignore[misc]
    """Twisted stores a body of any size on disk before the application sees a byte of it."""

    body_bytes = 0

    def gotLength(self, length: int | None) -> None:  # noqa: N802
        super().gotLength(length)
        if (length or 0) > MAX_DISCARDED_BYTES:
            self._refuse()

    def handleContentChunk(self, data: bytes) -> None:  # noqa: N802
        self.body_bytes += len(data)
        if self.body_bytes <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            super().handleContentChunk(data)
        elif self.body_bytes > MAX_DISCARDED_BYTES:
            self._refuse()

    def requestReceived(self, *request_line: bytes) -> None:  # noqa: N802
        if self.body_bytes > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            self._refuse()
        else:
            super().requestReceived(*request_line)

    def process(self) -> Any:
        # Daphne takes the site's prefix from this, so anyone could redirect the links in our mail.
        self.requestHeaders.removeHeader(b"daphne-root-path")
        return super().process()

    def _refuse(self) -> None:
        if self.transport.disconnecting:
            return
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body = json.dumps({"detail": f"A request's body may be at most {limit:,} bytes."})
        self.transport.write(
            "HTTP/1.1 413 Content Too Large\r\nConnection: close\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        self.channel.loseConnection()


class BoundedFactory(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, address: object) -> Any:  # noqa: N802
        protocol = super().buildProtocol(address)
        protocol.requestFactory = BoundedRequest
        return protocol


class WebServer(Server):  # type: ignore[misc]
    def __init__(
        self, application: object, listener: socket.socket, drain: Callable[[], Awaitable[None]]
    ) -> None:
        super().__init__(
            application,
            endpoints=["adopted in _listen"],
            ready_callable=self._listen,
            signal_handlers=False,
            # At daphne's 5 s, a rush of reconnections would time out and come again.
            websocket_handshake_timeout=20,
            websocket_max_message_size=MAX_FRAME_BYTES,
            websocket_max_frame_size=MAX_FRAME_BYTES,
        )
        self.endpoints: list[str] = []
        self._listener, self._drain = listener, drain
        self._stop_asked = asyncio.Event()

    def _listen(self) -> None:
        self.ws_factory.protocol = BoundedSocket
        with self._listener as listener:
            port = reactor.adoptStreamPort(listener.fileno(), listener.family, BoundedFactory(self))
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, self._stop_asked.set)
        self._lifetime = loop.create_task(self._stop_when_asked(port))

    async def _stop_when_asked(self, port: Any) -> None:
        chores = [asyncio.create_task(chore()) for chore in (keep_current, warm_up)]
        await self._stop_asked.wait()
        port.stopListening()
        try:
            await self._drain()
            await asyncio.sleep(LAST_FRAMES_SECONDS)
            for protocol in list(self.connections):
                if isinstance(protocol, BoundedSocket):
                    protocol.dropConnection(abort=False)
            if tasks := [task for task in self._applications() if not task.done()]:
                await asyncio.wait(tasks, timeout=LAST_REQUESTS_SECONDS)
        finally:
            for chore in chores:
                chore.cancel()
            self.stop()

    def kill_all_applications(self) -> None:
        # Daphne's own fails on a connection that has not yet sent its request.
        for task in self._applications():
            task.cancel()

    def _applications(self) -> list[asyncio.Future[None]]:
        tasks = (details.get("application_instance") for details in self.connections.values())
        return [task for task in tasks if task]
