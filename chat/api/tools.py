from typing import Any
from uuid import uuid5

import msgspec
from django.http import HttpResponse
from ninja import Header, Router

from chat.api.access import TokenRequest
from chat.api.base import PROBLEMS, ErrorResponse, problem
from chat.models import KEY_LENGTH
from chat.runs.direct import admit_tool_call
from chat.runs.start import THREADS
from chat.tools.calls import Call, call_tool
from fpldata.managers.cache import OPEN_SECONDS

router = Router(tags=["tools"])

STATUSES = {
    "unknown_tool": 404,
    "bad_arguments": 422,
    "refused": 400,
    "limited": 429,
    "crashed": 500,
}
KEY: Any = Header(  # type: ignore[type-arg]
    "",
    alias="Idempotency-Key",
    max_length=KEY_LENGTH,
    description="A tool that writes does so once for the same key and arguments.",
)


@router.post("/api/tools/{name}", response={200: dict[str, Any], PROBLEMS: ErrorResponse})
async def tool(request: TokenRequest, name: str, key: str = KEY) -> HttpResponse:
    try:
        arguments = msgspec.json.decode(request.body.strip() or b"{}", type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        return problem(f"The body must be a JSON object of arguments. {error}", 400)
    turn_id = uuid5(THREADS, f"{request.auth.pk}:tool:{key}") if key else None
    call = await call_tool(await admit_tool_call(request.auth, turn_id), Call(name, arguments))
    if call.fault == "fpl_down":
        return problem(call.error, 503, Retry_After=str(OPEN_SECONDS))
    if call.fault:
        return problem(call.error, STATUSES[call.fault])
    return HttpResponse(call.text, content_type="application/json")
