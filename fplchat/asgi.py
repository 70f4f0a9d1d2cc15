"""The web process: pages and the HTTP API through Django, beside sockets and MCP."""

import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fplchat.settings")
django_application = get_asgi_application()

from fplchat.routing import build_application  # noqa: E402 (its imports need the apps loaded)

application = build_application(django_application)
