import asyncio
from typing import Any

from django.conf import settings
from django.urls import get_resolver
from django.utils.module_loading import import_string
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from chat.agent.prompt import static_prefix
from chat.api.tool_transport import ToolApplication, is_tool_call
from chat.routing import websocket_application
from chat.web.page.cards import compile_templates
from fpldata.connections import per_loop

OAUTH_PATHS = ("/oauth/", "/.well-known/oauth-")


def build_application(django_application: Any) -> ASGIApp:
    # Work that would otherwise fall to the first question.
    static_prefix()
    compile_templates()
    get_resolver().check()
    api, mcp = allow_listed_origins(django_application), allow_listed_origins(mcp_application)
    tools = allow_listed_origins(ToolApplication())

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await websocket_application(scope, receive, send)
        elif scope["path"].rstrip("/") == "/mcp" or scope["path"].startswith(OAUTH_PATHS):
            await mcp(scope, receive, send)
        elif is_tool_call(scope):
            await tools(scope, receive, send)
        elif scope["path"].startswith(("/api/", "/agent/")):
            await api(scope, receive, send)
        else:
            await django_application(scope, receive, send)

    return application


@per_loop
def import_mcp_application() -> asyncio.Task[ASGIApp]:
    # MCP's library is a tenth of a process's memory, and most sites are never called this way.
    path = "chat.api.mcp_transport.mcp_application"
    return asyncio.create_task(asyncio.to_thread(import_string, path))


async def mcp_application(scope: Scope, receive: Receive, send: Send) -> None:
    application = await asyncio.shield(import_mcp_application())
    await application(scope, receive, send)


def allow_listed_origins(application: ASGIApp) -> ASGIApp:
    """Open to pages at the listed origins, if any. They send a token; cookies are not allowed."""
    return CORSMiddleware(
        application,
        settings.CORS_ORIGINS,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        expose_headers=["WWW-Authenticate"],
    )
