"""Settings that parse but will not do what the operator meant."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks

SHORTEST_SECRET = 32


@checks.register("settings")
def check_settings(**_: Any) -> list[checks.CheckMessage]:
    return [*_check_secret(), *(_check_public_site() if settings.FPLCHAT_URL else ())]


def _check_secret() -> Iterator[checks.CheckMessage]:
    if len(settings.SECRET_KEY) < SHORTEST_SECRET:
        yield checks.CheckMessage(
            checks.ERROR if settings.FPLCHAT_URL else checks.WARNING,
            f"SECRET_KEY is under {SHORTEST_SECRET} characters, so sign-ins could be forged.",
            hint="Unset it to have one made, or take one from `openssl rand -hex 32`.",
            id="fplchat.secret",
        )


def _check_public_site() -> Iterator[checks.CheckMessage]:
    address = urlsplit(settings.FPLCHAT_URL)
    if address.scheme == "http" and address.hostname not in {"localhost", "127.0.0.1", "::1"}:
        yield checks.Warning(
            "FPLCHAT_URL is not https, so browsers will drop the sign-in cookie.",
            hint="Put a proxy with TLS in front, and give its address.",
            id="fplchat.https",
        )
    if settings.EMAIL_BACKEND.endswith("console.EmailBackend"):
        yield checks.Warning(
            "Sign-up needs verified email, but mail is only written to the log.",
            hint="Set EMAIL_URL, such as smtp+tls://user:password@mail.example.com:587.",
            id="fplchat.mail",
        )
    if settings.FPL_NOW and not settings.DEMO:
        yield checks.Warning(
            "FPL_NOW pins the game's clock on a public site, so deadlines will never pass.",
            hint="Unset it unless you are replaying a recording.",
            id="fplchat.clock",
        )
