"""What the SDK's handlers ask of us. They check the client, the redirect URI and PKCE."""

import re
from dataclasses import dataclass

from django.urls import reverse
from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    AuthorizationParams,
    AuthorizeError,
    OAuthAuthorizationServerProvider,
    RefreshToken,
    TokenError,
)
from mcp.shared.auth import OAuthClientInformationFull as Client
from mcp.shared.auth import OAuthToken
from pydantic import AnyUrl

from accounts.oauth import grants
from accounts.oauth.consent import ConsentRequest
from accounts.oauth.grants import LIFETIMES, Kind
from chat.api.oauth.clients import READ, SCOPES, WRITE, issue_credentials, read_client
from fpldata.connections import db_sync_to_async

S256_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")

find_secret = db_sync_to_async(grants.find_secret)


def list_scopes(may_write: bool) -> list[str]:
    return SCOPES if may_write else [READ]


@dataclass
class GrantProvider(OAuthAuthorizationServerProvider[AuthorizationCode, RefreshToken, AccessToken]):
    origin: str

    async def get_client(self, client_id: str) -> Client | None:
        return read_client(client_id)

    async def register_client(self, client_info: Client) -> None:
        issue_credentials(client_info)

    async def authorize(self, client: Client, params: AuthorizationParams) -> str:
        """The address of the consent page."""
        if not S256_CHALLENGE.fullmatch(params.code_challenge):
            raise AuthorizeError("invalid_request", "code_challenge must be an S256 digest.")
        resource = (params.resource or self.origin).lower().rstrip("/")
        if resource.removesuffix("/mcp") != self.origin:
            raise AuthorizeError("invalid_target", f"The only resource is {self.origin}/mcp.")
        asking = ConsentRequest(
            issuer=self.origin,
            client_id=client.client_id,
            client_name=client.client_name or "",
            wants_to_write=WRITE in (params.scopes or ()),
            redirect_uri=str(params.redirect_uri),
            is_redirect_explicit=params.redirect_uri_provided_explicitly,
            code_challenge=params.code_challenge,
            state=params.state,
        )
        return self.origin + reverse("ask_consent", query={"request": asking.sign()})

    async def load_authorization_code(
        self, client: Client, authorization_code: str
    ) -> AuthorizationCode | None:
        if (code := await find_secret(Kind.CODE, authorization_code)) is None:
            return None
        return AuthorizationCode(
            code=authorization_code,
            scopes=list_scopes(code.may_write),
            expires_at=code.expires_at.timestamp(),
            client_id=code.grant.client_id,
            code_challenge=code.grant.code_challenge,
            redirect_uri=AnyUrl(code.grant.redirect_uri),
            redirect_uri_provided_explicitly=code.grant.is_redirect_explicit,
        )

    async def exchange_authorization_code(
        self, client: Client, authorization_code: AuthorizationCode
    ) -> OAuthToken:
        return await exchange(Kind.CODE, authorization_code.code, authorization_code.scopes)

    async def load_refresh_token(self, client: Client, refresh_token: str) -> RefreshToken | None:
        if (held := await find_secret(Kind.REFRESH, refresh_token)) is None:
            return None
        scopes = list_scopes(held.may_write)
        return RefreshToken(token=refresh_token, client_id=held.grant.client_id, scopes=scopes)

    async def exchange_refresh_token(
        self, client: Client, refresh_token: RefreshToken, scopes: list[str]
    ) -> OAuthToken:
        return await exchange(Kind.REFRESH, refresh_token.token, scopes)

    async def load_access_token(self, token: str) -> AccessToken | None:
        if (held := await find_secret(Kind.ACCESS, token)) is None:
            return None
        scopes = list_scopes(held.may_write)
        return AccessToken(token=token, client_id=held.grant.client_id, scopes=scopes)

    async def revoke_token(self, token: AccessToken | RefreshToken) -> None:
        await db_sync_to_async(grants.revoke_grant_of)(token.token)


async def exchange(kind: Kind, secret: str, scopes: list[str]) -> OAuthToken:
    may_write = WRITE in scopes
    if (pair := await db_sync_to_async(grants.exchange_secret)(kind, secret, may_write)) is None:
        raise TokenError("invalid_grant", "It has been used already, or revoked.")
    return OAuthToken(
        access_token=pair.access_token,
        refresh_token=pair.refresh_token,
        expires_in=LIFETIMES[Kind.ACCESS].seconds,
        scope=" ".join(list_scopes(may_write)),
    )
