"""What the doors share: who is asking, and a tool call outside any run."""

from uuid import UUID

from django.http import HttpRequest
from ninja.security import HttpBearer

from accounts.limits import RateLimited, throttle
from accounts.models import User
from accounts.tokens import bearer_of
from chat.runs.execution import NO_DATA
from chat.runs.refusal import RequestRejected
from chat.tools.context import ToolContext, load_context
from fpldata.connections import db_sync_to_async
from fpldata.store import current_snapshot

DATABASE_DOWN = "Our database is unavailable. Try again shortly."
NO_TOKEN = "Send `Authorization: Bearer <token>`, with a token from the account page."


class TokenRequest(HttpRequest):
    auth: User


class BearerTokenAuth(HttpBearer):
    """A sign-in cookie opens none of these doors, so they need no CSRF check."""

    async def __call__(self, request: HttpRequest) -> User | None:
        return await self.authenticate(request, request.headers.get("Authorization", ""))

    async def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return await db_sync_to_async(bearer_of)(token)


async def context_for(user: User, turn_id: UUID | None = None) -> ToolContext:
    try:
        await throttle(user, "tool calls")
    except RateLimited as error:
        raise RequestRejected(str(error), 429, error.retry_seconds) from None
    if (snapshot := await current_snapshot()) is None:
        raise RequestRejected(NO_DATA, 503, retry_seconds=5)
    return await load_context(snapshot, user, turn_id)
