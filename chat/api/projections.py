from typing import Annotated

from django.http import HttpResponse
from ninja import Field, Query, Router, Schema

from accounts.limits import RateLimited
from accounts.team.uploads import DEFAULT_WEIGHT_PERCENT, upload_projections
from chat.api.access import TokenRequest
from chat.api.base import PROBLEMS, ErrorResponse, error_response
from chat.runs.direct import admit_tool_call
from fpldata.errors import GameError
from fpldata.forecast.projection_files import MAX_BYTES, TOO_BIG

router = Router(tags=["projections"])

CSV_BODY = {"required": True, "content": {"text/csv": {"schema": {"type": "string"}}}}


class UploadOptions(Schema):
    weight_pct: Annotated[int, Field(ge=1, le=100)] = DEFAULT_WEIGHT_PERCENT


class UploadResponse(Schema):
    id: int  # For `undo_corrections`.
    text: str
    unmatched_count: int
    unmatched: list[str]


@router.post(
    "/api/projections",
    response={200: UploadResponse, PROBLEMS: ErrorResponse},
    openapi_extra={"requestBody": CSV_BODY},
)
async def upload(
    request: TokenRequest, options: Query[UploadOptions]
) -> UploadResponse | HttpResponse:
    """Blend your own projections, sent as the body, with ours. They replace any sent before."""
    if len(request.body) > MAX_BYTES:
        return error_response(TOO_BIG, 413)
    ctx = await admit_tool_call(request.auth)
    try:
        done = await upload_projections(ctx.team_state, request.body, options.weight_pct)
    except GameError as error:
        return error_response(str(error), 400)
    except RateLimited as error:
        return error_response(str(error), 429, error.retry_seconds)
    return UploadResponse(
        id=done.saved.pk,
        text=done.saved.statement.describe(ctx.snapshot),
        unmatched_count=done.unmatched_count,
        unmatched=done.unmatched,
    )
