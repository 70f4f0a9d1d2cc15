"""An app's request, on its way through the browser to the consent page. Nothing is stored yet."""

from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Self
from urllib.parse import urlencode, urlsplit

from django.core import signing

SALT = "oauth consent"
# Long enough to sign in, or to sign up, on the way.
LIFETIME = timedelta(hours=1)


@dataclass(frozen=True)
class ConsentRequest:
    issuer: str
    client_id: str
    client_name: str
    wants_to_write: bool
    redirect_uri: str
    is_redirect_explicit: bool
    code_challenge: str
    state: str | None

    @classmethod
    def from_signed(cls, signed: str) -> Self | None:
        try:
            return cls(**signing.loads(signed, salt=SALT, max_age=LIFETIME))
        except signing.BadSignature:
            return None

    def sign(self) -> str:
        return signing.dumps(asdict(self), salt=SALT, compress=True)

    @property
    def redirect_host(self) -> str:
        return urlsplit(self.redirect_uri).hostname or ""

    @property
    def is_local_app(self) -> bool:
        """Only a loopback address may be registered without HTTPS."""
        return self.redirect_uri.startswith("http:")

    def build_reply_url(self, **outcome: str) -> str:
        """`iss` tells an app that uses many servers which one is answering (RFC 9207)."""
        reply = outcome | {"iss": self.issuer}
        if self.state is not None:
            reply["state"] = self.state
        return f"{self.redirect_uri}{'&' if '?' in self.redirect_uri else '?'}{urlencode(reply)}"
