"""A push service (RFC 8030) that verifies VAPID (RFC 8292), and browsers that decrypt (RFC 8291).

It shares no code with the library that the product sends with.
"""

import json
import os
import re
import time
from dataclasses import dataclass, field

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.http import urlsafe_base64_decode as decode
from django.utils.http import urlsafe_base64_encode as encode

from tests.fakes.web_service import WebService

MAX_BODY_BYTES = 4096
DAY_SECONDS = 24 * 3600


def load_key(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


@dataclass
class PushBrowser:
    endpoint: str
    server_key: str
    key: ec.EllipticCurvePrivateKey = field(
        default_factory=lambda: ec.generate_private_key(ec.SECP256R1())
    )
    secret: bytes = field(default_factory=lambda: os.urandom(16))
    messages: list = field(default_factory=list)
    subscribed: bool = True

    @property
    def point(self):
        return self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)

    @property
    def fields(self):
        return {
            "endpoint": self.endpoint,
            "p256dh": encode(self.point),
            "auth": encode(self.secret),
        }

    def decrypt(self, body):
        salt, sender, record = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
        shared = self.key.exchange(ec.ECDH(), load_key(sender))
        material = HKDF(SHA256(), 32, self.secret, b"WebPush: info\0" + self.point + sender)
        seed = material.derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(seed)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(seed)
        padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        assert padded.endswith(b"\2"), "The last record must end with its delimiter."
        return json.loads(padded[:-1])


class PushService(WebService):
    def __init__(self):
        super().__init__()
        self.browsers = {}

    def subscribe(self, server_key):
        path = f"/push/{encode(os.urandom(16))}"
        self.browsers[path] = PushBrowser(self.url + path, server_key)
        return self.browsers[path]

    def answer(self, request, body):
        headers, browser = request.headers, self.browsers.get(request.path)
        if browser is None or not browser.subscribed:
            return (410 if browser else 404), {}, "no such subscription"
        if not self.is_authorized(headers.get("Authorization", ""), browser):
            return 403, {}, "bad VAPID token"
        rules = {
            "TTL": headers.get("TTL", "").isdecimal(),
            "Topic": re.fullmatch(r"[\w-]{1,32}", headers.get("Topic", "none")),
            "Urgency": headers.get("Urgency", "normal") in ("very-low", "low", "normal", "high"),
            "Content-Encoding": headers.get("Content-Encoding") == "aes128gcm",
        }
        if faults := [name for name, holds in rules.items() if not holds]:
            return 400, {}, f"bad {faults}"
        if len(body) > MAX_BODY_BYTES:
            return 413, {}, "too large"
        browser.messages.append(browser.decrypt(body) | {"ttl": int(headers["TTL"])})
        return 201, {"Location": f"{self.url}/message/1"}, ""

    def is_authorized(self, authorization, browser):
        found = re.fullmatch(r"vapid t=(([\w-]+)\.([\w-]+))\.([\w-]+), ?k=([\w-]+)", authorization)
        if not found or found[5] != browser.server_key:
            return False
        header, claims = (json.loads(decode(found[part])) for part in (2, 3))
        pair = decode(found[4])
        signature = encode_dss_signature(int.from_bytes(pair[:32]), int.from_bytes(pair[32:]))
        try:
            load_key(decode(found[5])).verify(signature, found[1].encode(), ec.ECDSA(SHA256()))
        except InvalidSignature:
            return False
        return (
            header["alg"] == "ES256"
            and claims["aud"] == self.url
            and 0 < claims["exp"] - time.time() <= DAY_SECONDS
            and claims["sub"].startswith(("mailto:", "https://"))
        )
