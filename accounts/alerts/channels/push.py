"""Web Push: RFC 8030, encrypted as in RFC 8291, and signed with VAPID as in RFC 8292."""

import re
import time
from collections.abc import Mapping
from dataclasses import replace
from email.utils import parseaddr
from functools import lru_cache
from http import HTTPStatus
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import msgspec
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

from accounts.alerts.channels.transport import Outcome, Parcel, Transport, read_outcome
from accounts.alerts.links import open_path, signed_path
from fpldata.errors import GameError

if TYPE_CHECKING:
    from aiohttp import ClientSession

AUTH_SECRET_BYTES = 16
HOUR_SECONDS = 3600
TOKEN_HOURS = 12  # Services refuse one that lasts over 24.
ENDPOINT_PATH = r"/[!-~]{1,2000}"
GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)


def derive_private_key() -> ec.EllipticCurvePrivateKey:
    """From SECRET_KEY, so that every process has the same one and there is none to store."""
    seed = salted_hmac("vapid", "private key", algorithm="sha256").digest()
    # 31 bytes are always less than the order of the curve.
    return ec.derive_private_key(int.from_bytes(seed[:31]), ec.SECP256R1())


def derive_public_key() -> str:
    """As a browser takes it for `applicationServerKey`."""
    key = derive_private_key().public_key()
    return urlsafe_base64_encode(key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


def is_known_service(endpoint: str) -> bool:
    """The whole address is matched, so no parser can find another host in it."""
    return any(re.fullmatch(origin + ENDPOINT_PATH, endpoint) for origin in settings.PUSH_ORIGINS)


def check_subscription(endpoint: str, keys: Mapping[str, str]) -> None:
    if not is_known_service(endpoint):
        raise GameError("This browser’s push service is not one that we know. Try ntfy or email.")
    try:
        point, secret = (urlsafe_base64_decode(keys[name]) for name in ("p256dh", "auth"))
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        if len(secret) != AUTH_SECRET_BYTES:
            raise ValueError(len(secret))
    except ValueError:
        raise GameError("This browser’s push keys are not valid.") from None


@lru_cache(maxsize=32)
def sign_for(origin: str, hour: int) -> dict[str, str]:
    """Once an hour for each service, as Apple asks."""
    from py_vapid import Vapid

    site = urlsplit(settings.FPLCHAT_URL)
    mailto = f"mailto:{parseaddr(settings.DEFAULT_FROM_EMAIL)[1]}"
    contact = f"https://{site.hostname}" if site.scheme == "https" else mailto
    claims = {"aud": origin, "sub": contact, "exp": (hour + TOKEN_HOURS) * HOUR_SECONDS}
    return dict(Vapid(derive_private_key()).sign(claims))


def encrypt(parcel: Parcel) -> bytes:
    from pywebpush import WebPusher

    alert, channel = parcel.alert, parcel.channel
    message = {
        "tag": alert.pk.hex,  # Should it be sent twice, the second replaces the first.
        "title": alert.title,
        "body": alert.text,
        "urgent": alert.urgent,
        "open": open_path(alert),
        "mute": signed_path("mute", alert.subscriber_id),
    }
    pusher = WebPusher({"endpoint": channel.address, "keys": channel.keys})
    return bytes(pusher.encode(msgspec.json.encode(message))["body"])


async def send(parcel: Parcel, http: "ClientSession") -> Outcome:
    endpoint, parts = parcel.channel.address, urlsplit(parcel.channel.address)
    headers = sign_for(f"{parts.scheme}://{parts.netloc}", int(time.time()) // HOUR_SECONDS) | {
        "Content-Encoding": "aes128gcm",
        "TTL": str(int(parcel.time_left.total_seconds())),
        "Topic": parcel.alert.pk.hex,
        "Urgency": "high",  # Anything less can wait for hours on a sleeping phone.
    }
    request = http.post(endpoint, data=encrypt(parcel), headers=headers, allow_redirects=False)
    async with request as response:
        await response.read()
        return replace(read_outcome(response), channel_is_dead=response.status in GONE)


TRANSPORT = Transport(send)
