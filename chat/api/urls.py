from django.urls import path

from chat.api import agui, chats, tools
from chat.api.base import api

for door in (chats, tools, agui):
    api.add_router("", door.router)

# The API spans /api/ and /agent/, so it is mounted at the root, without its own home page.
patterns, app_name, namespace = api.urls
urlpatterns = [
    path("", ([p for p in patterns if p.name != "api-root"], app_name, namespace))  # type: ignore[union-attr]
]
