"""Daphne, with bounded requests and a shutdown that lets answers finish.

Each override here and in sockets.py has a test in tests/local. Importing this installs Twisted's
reactor, so only `serve` does.
"""

import asyncio
import json
import socket
from collections.abc import Awaitable, Callable
from ipaddress import ip_address
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.server import Server, reactor
from django.conf import settings

from chat.api.limits import describe_limit
from fplchat.sockets import BoundedSocket

Lifetime = Callable[[Callable[[], object]], Awaitable[None]]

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
        body = json.dumps({"detail": describe_limit(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)})
        self.transport.write(
            "HTTP/1.1 413 Content Too Large\r\nConnection: close\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        self.channel.loseConnection()


class BoundedFactory(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, address: Any) -> Any:  # noqa: N802
        # --lan listens on every interface, and one of them may face the internet.
        if settings.LAN and ip_address(address.host).is_global:
            return None
        protocol = super().buildProtocol(address)
        protocol.requestFactory = BoundedRequest
        return protocol


class WebServer(Server):  # type: ignore[misc]
    """Serves for as long as `lifetime` runs, which is given the means to stop listening."""

    def __init__(self, application: object, listener: socket.socket, lifetime: Lifetime) -> None:
        super().__init__(
            application,
            # Daphne demands an endpoint, but has none for an open IPv6 socket or another factory.
            endpoints=["replaced below"],
            ready_callable=self._listen,
            signal_handlers=False,
            # At daphne's 5 s, a rush of reconnections would time out and come again.
            websocket_handshake_timeout=20,
            websocket_max_message_size=MAX_FRAME_BYTES,
            websocket_max_frame_size=MAX_FRAME_BYTES,
        )
        self.endpoints: list[str] = []
        self._listener, self._lifetime = listener, lifetime

    def _listen(self) -> None:
        self.ws_factory.protocol = BoundedSocket
        with self._listener as listener:
            port = reactor.adoptStreamPort(listener.fileno(), listener.family, BoundedFactory(self))
        self._serving = asyncio.get_event_loop().create_task(self._serve(port))

    async def _serve(self, port: Any) -> None:
        try:
            await self._lifetime(port.stopListening)
            await asyncio.sleep(LAST_FRAMES_SECONDS)
            for protocol in list(self.connections):
                if isinstance(protocol, BoundedSocket):
                    protocol.dropConnection(abort=False)
            await self.wait_for_requests()
        finally:
            self.stop()

    async def wait_for_requests(self) -> None:
        if tasks := self._applications():
            await asyncio.wait(tasks, timeout=LAST_REQUESTS_SECONDS)

    def kill_all_applications(self) -> None:
        # Daphne's own fails on a connection that has not yet sent its request.
        for task in self._applications():
            task.cancel()

    def _applications(self) -> list[asyncio.Future[None]]:
        tasks = (details.get("application_instance") for details in self.connections.values())
        return [task for task in tasks if task]
