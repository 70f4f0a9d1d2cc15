"""/mcp: stateless streamable HTTP, behind a bearer token."""

import asyncio
from contextvars import Context

from django.conf import settings
from django.db import OperationalError
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from accounts.tokens import bearer_of
from chat.api.access import DATABASE_DOWN, NO_TOKEN
from chat.api.mcp_server import server
from fpldata.connections import db_sync_to_async, per_loop


class Sessions:
    """daphne sends no lifespan events, so the SDK's runs in a task from the first request on."""

    def __init__(self) -> None:
        hosts = [f"{host}{port}" for host in settings.ALLOWED_HOSTS for port in ("", ":*")]
        self.manager = StreamableHTTPSessionManager(
            server,
            stateless=True,
            json_response=True,
            json_cancel_on_disconnect=True,
            max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
            security_settings=TransportSecuritySettings(
                allowed_hosts=hosts, allowed_origins=settings.CORS_ORIGINS
            ),
        )
        self.started = asyncio.Event()
        self.task = asyncio.create_task(self._live(), context=Context())

    async def _live(self) -> None:
        async with self.manager.run():
            self.started.set()
            await asyncio.Event().wait()


sessions = per_loop(Sessions)


async def mcp_application(scope: Scope, receive: Receive, send: Send) -> None:
    door: ASGIApp
    try:
        user = await db_sync_to_async(bearer_of)(Headers(scope=scope).get("authorization", ""))
    except OperationalError:
        door = JSONResponse({"detail": DATABASE_DOWN}, 503)
    else:
        if user is None:
            door = JSONResponse({"detail": NO_TOKEN}, 401, {"WWW-Authenticate": "Bearer"})
        else:
            await sessions().started.wait()
            door, scope = sessions().manager.handle_request, {**scope, "token_user": user}
    await door(scope, receive, send)
