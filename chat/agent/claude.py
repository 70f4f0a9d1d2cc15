"""The only way to the model: through the daily budgets, and back as text or a plain failure."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from functools import lru_cache

import anthropic
import httpx2
import msgspec
import structlog
from django.conf import settings
from django.db import Error as DatabaseError

from accounts import budget
from accounts.models import User
from chat.agent.events import RunFailed
from chat.agent.prompt import static_prefix
from chat.agent.reply import Reply
from chat.agent.stream import read_into
from chat.agent.usage import Usage, cost_of, highest_cost
from chat.tools.registry import Json
from fpldata.connections import db_sync_to_async, per_loop

log = structlog.get_logger(__name__)

MAX_TOKENS = 4096  # Thinking counts towards it.


class BrokenStream(RunFailed):
    """The reply began and did not end. The SDK retries only those that never began."""

    def __init__(self, cause: str) -> None:
        super().__init__("The model broke off before it had finished. Try again.", cause)


@per_loop
def connections() -> httpx2.AsyncClient:
    # aiohttp reads a stream for much less CPU than the SDK's default transport.
    return anthropic.DefaultAioHttpClient()


@lru_cache(maxsize=1)
def sdk(http: httpx2.AsyncClient, key: str, url: str, timeout: float) -> anthropic.AsyncAnthropic:
    return anthropic.AsyncAnthropic(api_key=key, base_url=url, timeout=timeout, http_client=http)


async def stream_reply(
    user: User, messages: list[Json], reply: Reply, usage: Usage, *, may_call_tools: bool
) -> AsyncIterator[str]:
    """Yield the model's text as it comes, filling in `reply` and adding to `usage`."""
    request = static_prefix().fields | {
        "messages": messages,
        "stream": True,
        "max_tokens": MAX_TOKENS,
        "output_config": {"effort": settings.ANTHROPIC_EFFORT},
        "cache_control": {"type": "ephemeral"},
    }
    if not may_call_tools:
        request["tool_choice"] = {"type": "none"}
    # Encoded here because the SDK would first copy and inspect every tool's schema.
    body = msgspec.json.encode(request)
    async with (
        budget_reservation(user, body, reply, usage),
        aclosing(read_into(reply, await open_stream(body))) as texts,
    ):
        try:
            async for text in texts:
                yield text
        except (anthropic.APITimeoutError, httpx2.TimeoutException) as error:
            if reply.stop_reason is None:
                raise stalled() from error
        except (anthropic.APIError, httpx2.TransportError, msgspec.DecodeError) as error:
            if reply.stop_reason is None:  # A whole reply stands, however its connection ends.
                raise BrokenStream(repr(error)) from error
    if reply.error:
        raise BrokenStream(f"The stream reported {reply.error!s:.300}")
    if reply.stop_reason is None:
        raise BrokenStream("The stream ended with no stop reason.")


@asynccontextmanager
async def budget_reservation(
    user: User, body: bytes, reply: Reply, usage: Usage
) -> AsyncIterator[None]:
    at_most = highest_cost(len(body), MAX_TOKENS)
    try:
        reservation = await db_sync_to_async(budget.reserve)(user, at_most)
    except budget.OverBudget as error:
        raise RunFailed(str(error)) from error
    try:
        yield
    finally:
        usage.add(reply.usage)
        try:
            await asyncio.shield(db_sync_to_async(budget.settle)(reservation, cost_of(reply.usage)))
        except DatabaseError:
            log.warning("a model call stays counted at its highest cost")


async def open_stream(body: bytes) -> httpx2.Response:
    stall_seconds = settings.ANTHROPIC_STALL_SECONDS
    client = sdk(
        connections(), settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL, stall_seconds
    )
    try:
        # One limit over all of the SDK's retries, which would wait a minute if told to.
        async with asyncio.timeout(stall_seconds):
            return await client.post(
                "/v1/messages", content=body, cast_to=httpx2.Response, stream=True
            )
    except (TimeoutError, anthropic.APITimeoutError) as error:
        raise stalled() from error
    except anthropic.APIError as error:
        raise RunFailed(explain(error), f"{type(error).__name__}: {error.message}") from error


def stalled() -> RunFailed:
    cause = f"The model was silent for {settings.ANTHROPIC_STALL_SECONDS:g} s."
    return RunFailed("The model stopped responding. Try again.", cause)


def explain(error: anthropic.APIError) -> str:
    if not isinstance(error, anthropic.APIStatusError):
        return "The model could not be reached, so there is no written answer. Try again."
    if error.status_code in (401, 403):
        return "The model refused this site's key, so there is no written answer."
    if error.status_code == 429 or error.status_code >= 500:
        return "The model is overloaded, so there is no written answer. Try again in a moment."
    return "The model rejected our request, so there is no written answer."
