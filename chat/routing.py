"""Sockets. A browser sends its cookies from any page, so only our own pages may open one."""

from typing import Any

from channels.routing import URLRouter
from channels.security.websocket import OriginValidator, WebsocketDenier
from channels.sessions import CookieMiddleware
from django.conf import settings
from django.http.request import split_domain_port, validate_host
from django.urls import path, re_path

from chat.web.consumers import ChatConsumer

sockets = CookieMiddleware(
    URLRouter(
        [
            path("ws/chat/", ChatConsumer.as_asgi()),  # type: ignore[arg-type, list-item]
            re_path("", WebsocketDenier.as_asgi()),  # type: ignore[arg-type, list-item]
        ]
    )
)


def own_origins(scope: Any) -> list[str]:
    """With scheme and port: another server on this machine is a foreign page too."""
    public = [settings.FPLCHAT_URL] if settings.FPLCHAT_URL else []
    if settings.FPLCHAT_URL.startswith("https:"):
        return public
    host = dict(scope["headers"]).get(b"host", b"").decode("latin1")
    domain, _port = split_domain_port(host)
    return [*public, f"http://{host}"] if validate_host(domain, settings.ALLOWED_HOSTS) else public


async def websocket_application(scope: Any, receive: Any, send: Any) -> None:
    await OriginValidator(sockets, own_origins(scope))(scope, receive, send)
