"""How much of a request is parsed. Parsing holds the event loop, for longer the more there is."""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse

AsyncView = Callable[..., Awaitable[HttpResponse]]

# Far more than any question or tool call needs, even with every character escaped.
MAX_PARSED_BYTES = 64 * 1024


def describe_limit(limit_bytes: int) -> str:
    return f"A request's body may be at most {limit_bytes:,} bytes."


def limit_body(view: AsyncView) -> AsyncView:
    """A view decorator, so that it runs before Django Ninja parses the body."""

    @wraps(view)
    async def limited(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if _is_too_big(request):
            return JsonResponse({"detail": describe_limit(MAX_PARSED_BYTES)}, status=413)
        return await view(request, **kwargs)

    return limited


def _is_too_big(request: HttpRequest) -> bool:
    try:
        return len(request.body) > MAX_PARSED_BYTES
    except RequestDataTooBig:
        return True
