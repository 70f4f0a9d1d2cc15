"""Stateless client registration (RFC 7591, A.5.2): a client's id is its signed metadata.

Anyone may register, so nothing is stored until a user consents. We fetch no address that a client
gives, which rules out logos and Client ID Metadata Documents.
"""

from django.conf import settings
from django.core import signing
from django.utils.crypto import salted_hmac
from mcp.server.auth.provider import RegistrationError
from mcp.shared.auth import OAuthClientInformationFull
from pydantic import AnyUrl

from accounts.models.oauth import CLIENT_NAME_LENGTH

READ, WRITE = "read", "write"
SCOPES = [READ, WRITE]
GRANT_TYPES = ["authorization_code", "refresh_token"]
MAX_CLIENT_ID_LENGTH = 2000  # It travels in addresses.


class OAuthClient(OAuthClientInformationFull):
    def validate_scope(self, requested_scope: str | None) -> list[str]:
        """Others, such as `offline_access`, are ignored. With none of ours, the user chooses."""
        return [scope for scope in (requested_scope or "").split() if scope in SCOPES] or SCOPES

    def validate_redirect_uri(self, redirect_uri: AnyUrl | None) -> AnyUrl:
        """A program on the user's machine listens on whichever port is free (RFC 8252, 7.3)."""
        registered = map(_without_port, self.redirect_uris or ())
        if (
            redirect_uri
            and _is_loopback(redirect_uri)
            and _without_port(redirect_uri) in registered
        ):
            return redirect_uri
        return super().validate_redirect_uri(redirect_uri)


def issue_credentials(client: OAuthClientInformationFull) -> None:
    """Replace the id and secret that the SDK made, in the record that it sends back."""
    uris = client.redirect_uris or []
    if not all(map(_may_redirect_to, uris)):
        advice = "A redirect URI is HTTPS or loopback, and has no fragment or password."
        raise RegistrationError("invalid_redirect_uri", advice)
    printable = "".join(filter(str.isprintable, client.client_name or ""))
    client.client_name = printable.strip()[:CLIENT_NAME_LENGTH] or "An unnamed app"
    client.scope, client.grant_types = " ".join(SCOPES), GRANT_TYPES
    # The SDK's random id keeps apart two clients that register alike.
    metadata = client.client_id, client.client_name, client.token_endpoint_auth_method
    client.client_id = _signer().sign_object([*metadata, *map(str, uris)])
    if len(client.client_id) > MAX_CLIENT_ID_LENGTH:
        raise RegistrationError("invalid_redirect_uri", "Register fewer or shorter redirect URIs.")
    client.client_secret = client.client_secret and _derive_secret(client.client_id)


def read_client(client_id: str) -> OAuthClient | None:
    try:
        _random, name, auth_method, *redirect_uris = _signer().unsign_object(client_id)
    except signing.BadSignature:
        return None
    return OAuthClient(
        client_id=client_id,
        client_secret=None if auth_method == "none" else _derive_secret(client_id),
        client_name=name,
        token_endpoint_auth_method=auth_method,
        redirect_uris=redirect_uris,
        grant_types=GRANT_TYPES,
    )


def _signer() -> signing.Signer:
    # Django's own separator, a colon, would end the id early in Basic authentication.
    return signing.Signer(salt="oauth client", sep=".")


def _derive_secret(client_id: str) -> str:
    return salted_hmac("oauth client secret", client_id, algorithm="sha256").hexdigest()


def _may_redirect_to(uri: AnyUrl) -> bool:
    is_plain = uri.fragment is None and not (uri.username or uri.password)
    return is_plain and (uri.scheme == "https" or _is_loopback(uri))


def _is_loopback(uri: AnyUrl) -> bool:
    return uri.scheme == "http" and uri.host in settings.LOOPBACK_HOSTS


def _without_port(uri: AnyUrl) -> tuple[str | None, ...]:
    return uri.scheme, uri.username, uri.password, uri.host, uri.path, uri.query, uri.fragment
