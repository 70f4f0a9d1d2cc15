from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path

from fplchat import health, home_screen

admin.site.site_header = admin.site.site_title = "FPL Chat"
# The admin's own sign-in form would bypass allauth's limits on guessing.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]

handler500 = health.server_error

urlpatterns = [
    path("", include("chat.urls")),
    path("account/", include("accounts.urls")),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
    path("sw.js", home_screen.service_worker, name="service_worker"),
    path("offline/", home_screen.offline, name="offline"),
    path("health", health.health, name="health"),
    path("ready", health.ready, name="ready"),
    path("metrics", health.metrics, name="metrics"),
    # Last: it spans /api/ and /agent/, and its own home page must not hide the chat.
    path("", include("chat.api.urls")),
]
