"""The one way to FPL: a few requests at a time, and none while it has told us to wait."""

import asyncio
import re
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from threading import Lock

import httpx
import msgspec
from django.conf import settings

from fpldata.api.errors import FplBusy, FplError, FplMissing
from fpldata.api.pacing import Lane, back_off, forget_refusals, wait_for_turn
from fpldata.demo.api import respond

TIMEOUT_SECONDS = 8
# The longest pause that someone who is waiting for an answer sits out.
MAX_PAUSE_SECONDS = 2.5
MAX_BODY_BYTES = 32_000_000
REQUESTS_AT_ONCE = 8
CDN_SECONDS = 300  # How long FPL's CDN keeps a page, unless Cache-Control says less.
UPDATING = b'"The game is being updated."'
TOO_SLOW = "FPL is not answering."

_threads = ThreadPoolExecutor(REQUESTS_AT_ONCE, thread_name_prefix="fpl")
_building = Lock()


class FplResponse(msgspec.Struct, frozen=True):
    """A page, which may be a copy from FPL's CDN. Times are in seconds by the real clock."""

    body: bytes
    made_at: float = msgspec.field(default_factory=time.time)
    expires_at: float = 0  # Until then, asking again would bring the same copy.


async def fetch(path: str, lane: Lane = Lane.USER) -> FplResponse:
    """The JSON at a path such as `entry/1/history/`, for a caller on the event loop."""
    give_up_at = time.monotonic() + MAX_PAUSE_SECONDS
    try:
        # The wait for a free thread counts too, so a hung FPL builds up no queue.
        async with asyncio.timeout(2 * TIMEOUT_SECONDS):
            return await asyncio.wrap_future(_threads.submit(download, path, lane, give_up_at))
    except TimeoutError:
        raise FplError(TOO_SLOW) from None


def download(path: str, lane: Lane, give_up_at: float) -> FplResponse:
    """The blocking form of `fetch`. It sits out a pause that ends by `give_up_at`."""
    if settings.DEMO:
        if (body := respond(path)) is None:
            raise FplMissing(f"FPL has no {path}")
        return FplResponse(body)
    wait_for_turn(lane, give_up_at)
    with _building:  # Threads that start together would each build a client, and leak it.
        client = http()
    try:
        with client.stream("GET", f"{settings.FPL_API_BASE}/{path}") as response:
            body = _read(response)
    except httpx.TimeoutException as error:
        raise FplError(TOO_SLOW) from error
    except httpx.HTTPError as error:
        raise FplError("FPL cannot be reached.") from error
    _check(path, response, body)
    forget_refusals()
    return _date_reply(body, response.headers)


@cache
def http() -> httpx.Client:
    headers = {"User-Agent": f"fplchat/{version('fplchat')}", "Accept": "application/json"}
    return httpx.Client(headers=headers, timeout=TIMEOUT_SECONDS)


def _read(response: httpx.Response) -> bytes:
    # httpx times each read, which a reply that drips never exceeds.
    give_up_at = time.monotonic() + 4 * TIMEOUT_SECONDS
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise FplError(f"FPL sent more than {MAX_BODY_BYTES // 10**6} MB.")
        if time.monotonic() > give_up_at:
            raise FplError(TOO_SLOW)
    return bytes(body)


def _date_reply(body: bytes, headers: httpx.Headers) -> FplResponse:
    if not re.fullmatch(r"[0-9]{1,7}", age := headers.get("Age", "")):
        return FplResponse(body)
    made_at = time.time() - int(age)
    stated = re.findall(r"max-?age=([0-9]{1,7})", headers.get("Cache-Control", ""))
    lifetime = min(max(map(int, stated), default=CDN_SECONDS), CDN_SECONDS)
    return FplResponse(body, made_at, expires_at=made_at + lifetime)


def _check(path: str, response: httpx.Response, body: bytes) -> None:
    status = response.status_code
    retry_after = response.headers.get("Retry-After", "")
    asked_seconds = int(retry_after) if retry_after.isdecimal() else None
    refused = status in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS)
    if refused or (asked_seconds and response.is_server_error):
        back_off(asked_seconds)
        raise FplBusy(f"FPL is refusing our requests (HTTP {status}).")
    if body.strip() == UPDATING:
        raise FplError("FPL is updating the game.")
    if status == HTTPStatus.NOT_FOUND:
        raise FplMissing(f"FPL has no {path}")
    if status != HTTPStatus.OK:
        raise FplError(f"FPL answered with an error (HTTP {status}).")
    try:
        msgspec.json.decode(body, type=msgspec.Raw)
    except msgspec.DecodeError as error:
        raise FplError("FPL sent something other than its data.") from error
