from django.urls import path

from chat.api import agui, chats, tools
from chat.api.base import api

for door in (chats, tools, agui):
    api.add_router("", door.router)

urlpatterns = [path("", api.urls)]
