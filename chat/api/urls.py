from django.urls import path

from chat.api import agui, chats, projections, tools
from chat.api.base import api

for module in (chats, tools, projections, agui):
    api.add_router("", module.router)

urlpatterns = [path("", api.urls)]
