"""/mcp: stateless streamable HTTP, behind a bearer token, and the OAuth routes that issue one."""

import asyncio
from contextvars import Context
from functools import partial

from django.conf import settings
from django.db import OperationalError
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from accounts.oauth.origin import find_oauth_origin
from chat.api.access import NO_TOKEN, McpCaller, identify_caller
from chat.api.faults import respond_to_outage
from chat.api.limits import MAX_PARSED_BYTES
from chat.api.mcp_server import server
from chat.api.oauth.endpoints import build_challenge, build_oauth_application
from fpldata.connections import per_loop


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
    headers = Headers(scope=scope)
    origin = find_oauth_origin(headers.get("host", ""))
    respond: ASGIApp
    if scope["path"].startswith("/mcp"):
        respond = await admit(headers.get("authorization", ""), origin)
    elif origin:
        respond = build_oauth_application(origin)
    else:
        respond = JSONResponse({"detail": f"OAuth needs HTTPS. {NO_TOKEN}"}, 404)
    await respond(scope, receive, send)


async def admit(authorization: str, origin: str | None) -> ASGIApp:
    try:
        caller = await identify_caller(authorization)
    except OperationalError as error:
        return respond_to_outage(error)
    if caller is None:
        challenge = build_challenge(origin, "invalid_token" if authorization else "")
        return JSONResponse({"detail": NO_TOKEN}, 401, {"WWW-Authenticate": challenge})
    await lifespan().started.wait()
    return partial(serve_caller, McpCaller(caller.user, caller.may_write), origin)


async def serve_caller(
    caller: McpCaller, origin: str | None, scope: Scope, receive: Receive, send: Send
) -> None:
    async def send_with_challenge(message: Message) -> None:
        # A 403 with this header lets the client ask its user for more (step-up authorization).
        if message["type"] == "http.response.start" and caller.needs_more_scope:
            message["status"] = 403
            challenge = build_challenge(origin, "insufficient_scope")
            MutableHeaders(scope=message)["WWW-Authenticate"] = challenge
        await send(message)

    await lifespan().manager.handle_request(
        {**scope, "caller": caller}, receive, send_with_challenge
    )
