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
from chat.api.access import NO_TOKEN
from chat.api.limits import MAX_PARSED_BYTES
from chat.api.mcp_server import server
from fpldata.connections import db_sync_to_async, per_loop
from fpldata.outages import RETRY_AFTER_SECONDS, Outage


class McpLifespan:
    """daphne sends no lifespan events, so the SDK's runs in a task from the first request on."""

    def __init__(self) -> None:
        hosts = [f"{host}{port}" for host in settings.ALLOWED_HOSTS for port in ("", ":*")]
        self.manager = StreamableHTTPSessionManager(
            server,
            stateless=True,
            json_response=True,
            json_cancel_on_disconnect=True,
            max_request_body_size=MAX_PARSED_BYTES,
            security_settings=TransportSecuritySettings(
                allowed_hosts=hosts, allowed_origins=settings.CORS_ORIGINS
            ),
        )
        self.started = asyncio.Event()
        self.task = asyncio.create_task(self._run_manager(), context=Context())

    async def _run_manager(self) -> None:
        async with self.manager.run():
            self.started.set()
            await asyncio.Event().wait()


lifespan = per_loop(McpLifespan)


async def mcp_application(scope: Scope, receive: Receive, send: Send) -> None:
    respond: ASGIApp
    try:
        user = await db_sync_to_async(bearer_of)(Headers(scope=scope).get("authorization", ""))
    except OperationalError as error:
        respond = JSONResponse(
            {"detail": Outage.of(error).message}, 503, {"Retry-After": str(RETRY_AFTER_SECONDS)}
        )
    else:
        if user is None:
            respond = JSONResponse({"detail": NO_TOKEN}, 401, {"WWW-Authenticate": "Bearer"})
        else:
            await lifespan().started.wait()
            respond, scope = lifespan().manager.handle_request, {**scope, "token_user": user}
    await respond(scope, receive, send)
