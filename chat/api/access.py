"""Who is calling the API."""

from dataclasses import dataclass

from django.http import HttpRequest
from ninja.security import HttpBearer

from accounts.models import User
from accounts.oauth.grants import use_access_token
from accounts.tokens import bearer_of, read_bearer_secret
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


@dataclass
class McpCaller:
    """Who sent one request to /mcp."""

    user: User
    may_write: bool
    needs_more_scope: bool = False  # Set when a write is refused, for the response's status.


def identify_mcp_caller(authorization: str) -> McpCaller | None:
    """By an API token, or by an OAuth access token, which opens no other route."""
    if user := bearer_of(authorization):
        return McpCaller(user, may_write=True)
    token = use_access_token(read_bearer_secret(authorization))
    return McpCaller(token.grant.user, token.may_write) if token else None
