"""The service worker, and the one page that it keeps for when the site cannot be reached."""

import hashlib
import json

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from chat.templatetags.page import stylesheet_url

OFFLINE_FILES = ("favicon.svg", "pitch.svg", "vendor/figtree/figtree-latin-wght-normal.woff2")


def render_offline_page() -> str:
    """Drawn without the request, so that it can hold nothing of any user's."""
    return render_to_string("offline.html")


@require_safe
def offline(request: HttpRequest) -> HttpResponse:
    return HttpResponse(render_offline_page())


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """At the root, as a worker controls only the addresses below its own."""
    context = {
        # A browser installs the worker again when its text changes.
        "version": hashlib.sha256(render_offline_page().encode()).hexdigest()[:12],
        "page": json.dumps(reverse("offline")),
        "files": json.dumps([stylesheet_url(), *map(static, OFFLINE_FILES)]),
    }
    return HttpResponse(render_to_string("service-worker.js", context), "text/javascript")
