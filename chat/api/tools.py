from typing import Any
from uuid import uuid5

import msgspec
from django.http import HttpResponse
from ninja import Header, Router
from ninja.decorators import decorate_view

from chat.api.access import TokenRequest, ToolTokenAuth
from chat.api.base import PROBLEMS, ErrorResponse, error_response
from chat.api.faults import status_of
from chat.api.limits import limit_body
from chat.models import KEY_LENGTH
from chat.runs.direct import admit_tool_call
from chat.runs.start import THREADS
from chat.tools.calls import Call, call_tool

router = Router(tags=["tools"], auth=ToolTokenAuth())

KEY: Any = Header(  # type: ignore[type-arg]
    "",
    alias="Idempotency-Key",
    max_length=KEY_LENGTH,
    description="A tool that writes does so once for the same key and arguments.",
)


@router.post("/api/tools/{name}", response={200: dict[str, Any], PROBLEMS: ErrorResponse})
@decorate_view(limit_body)
async def tool(request: TokenRequest, name: str, key: str = KEY) -> HttpResponse:
    try:
        arguments = msgspec.json.decode(request.body.strip() or b"{}", type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        return error_response(f"The body must be a JSON object of arguments. {error}", 400)
    turn_id = uuid5(THREADS, f"{request.auth.pk}:tool:{key}") if key else None
    call = await call_tool(await admit_tool_call(request.auth, turn_id), Call(name, arguments))
    if call.fault:
        return error_response(call.error, status_of(call), call.retry_seconds)
    return HttpResponse(call.text, content_type="application/json")
