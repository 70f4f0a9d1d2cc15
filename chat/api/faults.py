"""A failed tool call as programs get it: the same status over JSON, AG-UI and MCP."""

from starlette.responses import JSONResponse

from chat.tools.calls import Call
from chat.tools.registry import Json
from fpldata.outages import RETRY_AFTER_SECONDS, Outage

STATUSES = {
    "unknown_tool": 404,
    "bad_arguments": 422,
    "refused": 400,
    "limited": 429,
    "crashed": 500,
}


def status_of(call: Call) -> int:
    """Any other failure is an outage: of FPL, of the planner or of our servers."""
    return STATUSES.get(call.fault or "", 503)


def describe_failure(message: str, status: int, retry_seconds: int | None) -> Json:
    retry = {"retry_seconds": retry_seconds} if retry_seconds else {}
    return {"error": message, "status": status} | retry


def outcome_of(call: Call) -> Json:
    if not call.fault:
        return call.facts
    return describe_failure(call.error, status_of(call), call.retry_seconds)


def respond_to_outage(error: Exception) -> JSONResponse:
    """For the routes that do not pass through Django."""
    headers = {"Retry-After": str(RETRY_AFTER_SECONDS)}
    return JSONResponse({"detail": Outage.of(error).message}, 503, headers)
