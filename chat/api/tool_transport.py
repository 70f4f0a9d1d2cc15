"""POST /api/tools/NAME, served on the event loop.

Django's own handler starts a thread for each request and takes longer than most tools do. A call
with a token needs no session, so this gives the same view only the middleware that bears on it.
"""

import asyncio
from contextlib import suppress
from io import BytesIO
from typing import cast

from csp.middleware import CSPMiddleware
from django.conf import settings
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest, HttpResponse
from django.middleware.clickjacking import XFrameOptionsMiddleware
from django.middleware.security import SecurityMiddleware
from django.urls import resolve
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from chat.api.limits import AsyncView

PREFIX = "/api/tools/"


def is_tool_call(scope: Scope) -> bool:
    folder, _, name = scope["path"].rpartition("/")
    return scope["method"] == "POST" and f"{folder}/" == PREFIX and name.isidentifier()


class ToolApplication:
    def __init__(self) -> None:
        self.view: AsyncView = resolve(f"{PREFIX}name").func
        self.get_response = cast(AsyncView, convert_exception_to_response(self.call_view))
        self.security = SecurityMiddleware(self.get_response)
        self.header_middleware = (
            XFrameOptionsMiddleware(self.get_response),
            CSPMiddleware(self.get_response),
            self.security,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(ClientDisconnect):
            request = ASGIRequest(scope, await read_body(Request(scope, receive)))
            responding = asyncio.create_task(self.respond(request))
            # All that can follow the body is a disconnection, which ends a wait for a plan.
            leaving = asyncio.ensure_future(receive())
            try:
                await asyncio.wait([responding, leaving], return_when=asyncio.FIRST_COMPLETED)
            finally:
                leaving.cancel()
                was_cut_short = responding.cancel()
            if not was_cut_short:
                await responding.result()(scope, receive, send)

    async def respond(self, request: HttpRequest) -> Response:
        response = await self.get_response(request)
        for middleware in self.header_middleware:
            middleware.process_response(request, response)
        return Response(response.content, response.status_code, response.headers)

    async def call_view(self, request: HttpRequest) -> HttpResponse:
        if redirect := self.security.process_request(request):
            return redirect
        request.get_host()  # Raises DisallowedHost.
        return await self.view(request, name=request.path.removeprefix(PREFIX))


async def read_body(request: Request) -> BytesIO:
    """Django refuses a body that is too big, so no more is kept than it needs to see that."""
    body = BytesIO()
    async for chunk in request.stream():
        if body.tell() <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            body.write(chunk)
    body.seek(0)
    return body
