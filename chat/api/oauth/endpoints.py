"""Discovery (RFC 9728 and RFC 8414), and the authorization server's four endpoints."""

from functools import lru_cache, partial

from mcp.server.auth.handlers.authorize import AuthorizationHandler
from mcp.server.auth.handlers.register import RegistrationHandler
from mcp.server.auth.handlers.revoke import RevocationHandler
from mcp.server.auth.handlers.token import TokenHandler
from mcp.server.auth.middleware.client_auth import ClientAuthenticator
from mcp.server.auth.settings import ClientRegistrationOptions
from mcp.server.transport_security import RequestBodyLimitMiddleware
from starlette.applications import Starlette
from starlette.datastructures import URL, QueryParams
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from chat.api.faults import respond_to_outage
from chat.api.limits import MAX_PARSED_BYTES
from chat.api.oauth.clients import GRANT_TYPES, SCOPES
from chat.api.oauth.provider import GrantProvider
from chat.tools.registry import Json
from fpldata.outages import OUTAGE_ERRORS

RESOURCE_METADATA = "/.well-known/oauth-protected-resource"
AUTH_METHODS = ["client_secret_post", "client_secret_basic", "none"]


def describe_resource(origin: str) -> Json:
    return {
        "resource": f"{origin}/mcp",
        "resource_name": "FPL Chat",
        "authorization_servers": [origin],
        "scopes_supported": SCOPES,
        "bearer_methods_supported": ["header"],
    }


def describe_server(origin: str) -> Json:
    return {
        "issuer": origin,
        "authorization_endpoint": f"{origin}/oauth/authorize",
        "token_endpoint": f"{origin}/oauth/token",
        "registration_endpoint": f"{origin}/oauth/register",
        "revocation_endpoint": f"{origin}/oauth/revoke",
        "scopes_supported": SCOPES,
        "response_types_supported": ["code"],
        "grant_types_supported": GRANT_TYPES,
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": AUTH_METHODS,
        "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
        "authorization_response_iss_parameter_supported": True,
    }


def build_challenge(origin: str | None, error: str = "") -> str:
    """The WWW-Authenticate header from which a client starts."""
    if origin is None:
        return "Bearer"
    fields = {"error": error} if error else {}
    fields |= {"resource_metadata": f"{origin}{RESOURCE_METADATA}/mcp", "scope": " ".join(SCOPES)}
    return "Bearer " + ", ".join(f'{name}="{value}"' for name, value in fields.items())


async def publish(document: Json, request: Request) -> Response:
    return JSONResponse(document)


async def authorize(provider: GrantProvider, request: Request) -> Response:
    """Errors are shown here: anyone can register a URI, so going there is an open redirect."""
    response = await AuthorizationHandler(provider).handle(request)
    reply = QueryParams(URL(response.headers.get("location", "")).query)
    if "error" not in reply:
        return response
    return JSONResponse({name: reply.get(name) for name in ("error", "error_description")}, 400)


@lru_cache(maxsize=8)  # A site without FPLCHAT_URL has several loopback names.
def build_oauth_application(origin: str) -> ASGIApp:
    provider = GrantProvider(origin)
    clients = ClientAuthenticator(provider)
    registration = RegistrationHandler(provider, ClientRegistrationOptions(enabled=True))
    resource = partial(publish, describe_resource(origin))
    routes = [
        Route(RESOURCE_METADATA, resource),
        Route(f"{RESOURCE_METADATA}/mcp", resource),
        Route("/.well-known/oauth-authorization-server", partial(publish, describe_server(origin))),
        Route("/oauth/authorize", partial(authorize, provider)),
        Route("/oauth/register", registration.handle, methods=["POST"]),
        Route("/oauth/token", TokenHandler(provider, clients).handle, methods=["POST"]),
        Route("/oauth/revoke", RevocationHandler(provider, clients).handle, methods=["POST"]),
    ]
    outages = dict.fromkeys(OUTAGE_ERRORS, lambda request, error: respond_to_outage(error))
    application = Starlette(routes=routes, exception_handlers=outages)
    application.router.redirect_slashes = False  # It would redirect to any Host header.
    return RequestBodyLimitMiddleware(application, MAX_PARSED_BYTES)
