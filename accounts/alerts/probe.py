"""Whether each channel can work on this site. No user is sent anything."""

from typing import NamedTuple

import httpx
from django.conf import settings

from accounts.alerts.channels import describe_unavailable, ntfy
from accounts.models import ChannelKind

TIMEOUT_SECONDS = 5
NEEDS_HTTPS = "Browsers on other devices allow it only over HTTPS."


class ChannelHealth(NamedTuple):
    channel: str
    works: bool | None  # None if it is not set up.
    message: str


def probe_alerts() -> list[ChannelHealth]:
    no_mail = describe_unavailable(ChannelKind.EMAIL)
    return [
        ChannelHealth("ntfy", *probe_ntfy()),
        ChannelHealth(
            "Web Push", *((True, "On offer.") if settings.HTTPS else (None, NEEDS_HTTPS))
        ),
        ChannelHealth("Email", None if no_mail else True, no_mail or "On offer."),
    ]


def probe_ntfy() -> tuple[bool | None, str]:
    if reason := describe_unavailable(ChannelKind.NTFY):
        return None, reason
    try:
        httpx.get(f"{settings.NTFY_URL}/v1/health", timeout=TIMEOUT_SECONDS).raise_for_status()
    except httpx.HTTPError:
        return False, f"{ntfy.public_url()} does not answer. Check FPLCHAT_NTFY_URL."
    return True, f"{ntfy.public_url()} answers."
