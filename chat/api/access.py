"""Who is calling the API."""

import time
from dataclasses import dataclass

from cachetools import LRUCache
from django.http import HttpRequest
from ninja.security import HttpBearer

from accounts.models import User
from accounts.oauth.grants import use_access_token
from accounts.tokens import bearer_of, digest_of, read_bearer_secret
from fpldata.connections import db_sync_to_async, per_loop

NO_TOKEN = "Send `Authorization: Bearer <token>`, with a token from the account page."
# How long a tool call may rely on an earlier check of its token, and so outlive a revocation.
TRUST_SECONDS = 0.5
MAX_TRUSTED_TOKENS = 1000


class TokenRequest(HttpRequest):
    auth: User


class BearerTokenAuth(HttpBearer):
    """A sign-in cookie is not accepted here, so these routes need no CSRF check."""

    async def __call__(self, request: HttpRequest) -> User | None:
        return await self.authenticate(request, request.headers.get("Authorization", ""))

    async def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return await db_sync_to_async(bearer_of)(token)


class ToolTokenAuth(BearerTokenAuth):
    async def authenticate(self, request: HttpRequest, token: str) -> User | None:
        caller = await identify_caller(token)
        return caller.user if caller and not caller.uses_oauth else None


@dataclass(frozen=True)
class Caller:
    user: User
    may_write: bool
    uses_oauth: bool  # Such a token opens /mcp and no other route.
    checked_at: float


@dataclass
class McpCaller:
    """Who sent one request to /mcp."""

    user: User
    may_write: bool
    needs_more_scope: bool = False  # Set when a write is refused, for the response's status.


@per_loop
def recent_callers() -> LRUCache[str, Caller]:
    """By the digest of their Authorization header."""
    return LRUCache(MAX_TRUSTED_TOKENS)


async def identify_caller(authorization: str) -> Caller | None:
    recent, digest = recent_callers(), digest_of(authorization)
    caller = recent.get(digest)
    if caller and time.monotonic() - caller.checked_at < TRUST_SECONDS:
        return caller
    if caller := await db_sync_to_async(load_caller)(authorization):
        recent[digest] = caller
    return caller


def load_caller(authorization: str) -> Caller | None:
    now = time.monotonic()  # Before the query, so that a slow one cannot prolong the trust.
    if user := bearer_of(authorization):
        return Caller(user, may_write=True, uses_oauth=False, checked_at=now)
    if token := use_access_token(read_bearer_secret(authorization)):
        return Caller(token.grant.user, token.may_write, uses_oauth=True, checked_at=now)
    return None
