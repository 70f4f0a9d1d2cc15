"""Who is calling the API."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from accounts.models import User
from accounts.tokens import bearer_of
from fpldata.connections import db_sync_to_async

NO_TOKEN = "Send `Authorization: Bearer <token>`, with a token from the account page."


class TokenRequest(HttpRequest):
    auth: User


class BearerTokenAuth(HttpBearer):
    """A sign-in cookie is not accepted here, so these routes need no CSRF check."""

    async def __call__(self, request: HttpRequest) -> User | None:
        return await self.authenticate(request, request.headers.get("Authorization", ""))

    async def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return await db_sync_to_async(bearer_of)(token)
