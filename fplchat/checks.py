"""Settings that parse but will not do what the operator meant."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks

from accounts.mail import is_mail_printed, verifies_addresses
from fplchat.listener import is_loopback

SHORTEST_SECRET = 32


@checks.register("settings")
def check_settings(**_: Any) -> list[checks.CheckMessage]:
    return [*_check_secret(), *(_check_public_site() if settings.FPLCHAT_URL else ())]


def _check_secret() -> Iterator[checks.CheckMessage]:
    if len(settings.SECRET_KEY) < SHORTEST_SECRET:
        yield checks.CheckMessage(
            checks.ERROR if settings.SERVES_OTHER_MACHINES else checks.WARNING,
            f"SECRET_KEY is under {SHORTEST_SECRET} characters, so sign-ins could be forged.",
            hint="Unset it to have one made, or take one from `openssl rand -hex 32`.",
            id="fplchat.secret",
        )


def _check_public_site() -> Iterator[checks.CheckMessage]:
    host = urlsplit(settings.FPLCHAT_URL).hostname or ""
    if not (settings.HTTPS or settings.LAN or is_loopback(host)):
        yield checks.Warning(
            "FPLCHAT_URL is not https, so passwords and chats are not encrypted.",
            hint="Beyond a network that you trust, put a proxy with TLS in front.",
            id="fplchat.https",
        )
    if verifies_addresses() and is_mail_printed():
        yield checks.Warning(
            "Sign-up needs verified email, but mail is only written to the log.",
            hint="Set EMAIL_URL, such as smtp+tls://user:password@mail.example.com:587, or "
            "FPLCHAT_SIGNUP=invite.",
            id="fplchat.mail",
        )
    if settings.FPL_NOW and not settings.DEMO:
        yield checks.Warning(
            "FPL_NOW pins the game's clock on a public site, so deadlines will never pass.",
            hint="Unset it unless you are replaying a recording.",
            id="fplchat.clock",
        )
