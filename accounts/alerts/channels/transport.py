"""What a channel is given to send, and what it reports."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta
from http import HTTPStatus
from typing import TYPE_CHECKING

from accounts.models import Alert, AlertChannel, Delivery

if TYPE_CHECKING:
    from aiohttp import ClientResponse, ClientSession

MAX_RETRY_AFTER_SECONDS = 3600


@dataclass(frozen=True)
class Parcel:
    delivery: Delivery  # As it was before this attempt.
    alert: Alert
    channel: AlertChannel
    time_left: timedelta  # Until its moment has passed.


@dataclass(frozen=True)
class Outcome:
    error: str = ""  # Empty if it was sent.
    may_retry: bool = False
    retry_after: timedelta = timedelta()
    may_have_arrived: bool = False
    channel_is_dead: bool = False


@dataclass(frozen=True)
class Transport:
    send: Callable[[Parcel, "ClientSession"], Awaitable[Outcome]]
    at_once: int = 50
    lease: timedelta = timedelta(seconds=30)  # Longer than its timeouts let an attempt take.


def read_outcome(response: "ClientResponse") -> Outcome:
    status, asked = response.status, response.headers.get("Retry-After", "")
    if status < HTTPStatus.MULTIPLE_CHOICES:
        return Outcome()
    seconds = min(int(asked), MAX_RETRY_AFTER_SECONDS) if asked.isdecimal() else 0
    return Outcome(
        f"HTTP {status}",
        may_retry=status >= HTTPStatus.INTERNAL_SERVER_ERROR
        or status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS),
        retry_after=timedelta(seconds=seconds),
        may_have_arrived=status == HTTPStatus.GATEWAY_TIMEOUT,
    )
