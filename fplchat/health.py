"""What an operator's probes and Prometheus read."""

import os
import secrets

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    REGISTRY,
    CollectorRegistry,
    generate_latest,
)
from prometheus_client.multiprocess import MultiProcessCollector

from chat.runs.runner import this_runner
from fpldata.connections import db_sync_to_async
from fpldata.metrics import RefreshCollector
from fpldata.store import current_snapshot


@require_safe
async def health(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "alive"})


@require_safe
async def ready(request: HttpRequest) -> HttpResponse:
    obstacle = await what_stops_answers()
    return JsonResponse({"status": obstacle or "ready"}, status=503 if obstacle else 200)


async def what_stops_answers() -> str | None:
    if this_runner().draining:
        return "shutting down"
    try:
        await db_sync_to_async(lambda: connection.cursor().execute("SELECT 1"))()
    except DatabaseError:
        return "no database"
    return None if await current_snapshot() else "no FPL data yet"


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not may_read_metrics(request):
        advice = "Set FPLCHAT_METRICS_TOKEN and send it as a bearer token, or sign in as staff.\n"
        return HttpResponse(advice, "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(everything()), CONTENT_TYPE_LATEST)


def may_read_metrics(request: HttpRequest) -> bool:
    sent, expected = request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"
    if settings.METRICS_TOKEN and secrets.compare_digest(sent.encode(), expected.encode()):
        return True
    return request.user.is_staff


def everything() -> CollectorRegistry:
    registry = CollectorRegistry()
    registry.register(RefreshCollector())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REGISTRY)
    return registry
