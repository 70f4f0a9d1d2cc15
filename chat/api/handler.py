"""Django, without the middleware that only pages need.

Each of the site's middleware is a trip to a thread and back, and together they cost more than a
tool does. A request with a token has no use for sessions, CSRF, messages or static files.
"""

from typing import Any

from django.core.handlers.asgi import ASGIHandler
from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest
from django.middleware.security import SecurityMiddleware


class TokenHandler(ASGIHandler):
    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Django would start a thread for each request. These do their queries through `in_thread`.
        await self.handle(scope, receive, send)

    def load_middleware(self, is_async: bool = True) -> None:
        view: Any = convert_exception_to_response(self._get_response_async)  # type: ignore[attr-defined]
        security = SecurityMiddleware(view)

        async def secured(request: HttpRequest) -> Any:
            request.get_host()  # Raises for a host that is not ours.
            response = security.process_request(request) or await view(request)
            return security.process_response(request, response)

        self._view_middleware: list[object] = []
        self._template_response_middleware: list[object] = []
        self._exception_middleware: list[object] = []
        self._middleware_chain = convert_exception_to_response(secured)
