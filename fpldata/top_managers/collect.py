"""Reading the sample from FPL politely, a few seconds at a time, so no worker is held for long."""

import logging
import time
from datetime import datetime, timedelta
from functools import partial

from django.conf import settings
from django.db.models import F
from django.utils import timezone
from msgspec import msgpack

from fpldata.api.client import download
from fpldata.api.errors import FplError
from fpldata.api.pacing import Lane
from fpldata.managers.ttl import TTLPolicy
from fpldata.models import ManagerSample
from fpldata.snapshot import Snapshot
from fpldata.top_managers.published import is_published, publish_sample
from fpldata.top_managers.sample import Sample, read_next, start_sample

logger = logging.getLogger(__name__)

MAX_REQUESTS = 1500  # In a gameweek, with those that fail.
PAUSE_SECONDS = 0.5  # After each reply.
TURN_SECONDS = 7
LEASE = timedelta(minutes=2)  # A worker that dies in its turn is replaced after this.
FIRST_RETRY = timedelta(seconds=15)
LAST_RETRY = timedelta(minutes=15)
USABLE_MANAGERS = 500  # About half. Until then the previous gameweek's sample stays in use.


def collect_sample(snapshot: Snapshot, now: datetime) -> None:
    """Take one turn at the current gameweek's sample, if it needs one and nobody else is."""
    if (gameweek := gameweek_to_sample(snapshot, now)) is None:
        return
    year, total_managers = snapshot.season.start_year, snapshot.season.total_managers
    rows = ManagerSample.objects.defer("record")
    recent = rows.filter(start_year=year, gameweek__in=[gameweek - 1, gameweek])
    row, is_new = rows.get_or_create(
        start_year=year,
        gameweek=gameweek,
        defaults={"record": lambda: msgpack.encode(start_sample(year, gameweek, total_managers))},
    )
    if is_new:
        rows.exclude(pk__in=recent.values("pk")).delete()
    if _claim(row):
        _take_turn(row, snapshot, now)
    latest = recent.filter(is_usable=True).order_by("gameweek").last()
    if latest and not is_published(_stamp(latest)):
        publish_sample(_stamp(latest), bytes(latest.record))


def gameweek_to_sample(snapshot: Snapshot, now: datetime) -> int | None:
    """The current one; but the overall league has no table until the first has been played."""
    week = snapshot.current_gameweek(now)
    return week.id if week and (week.finished or week.id > min(snapshot.gameweeks)) else None


def _claim(row: ManagerSample) -> bool:
    now = timezone.now()
    due = ManagerSample.objects.filter(pk=row.pk, resume_at__lte=now, requests__lt=MAX_REQUESTS)
    return due.update(resume_at=now + LEASE) == 1


def _take_turn(row: ManagerSample, snapshot: Snapshot, now: datetime) -> None:
    row.refresh_from_db(fields=["record", "requests", "failures"])
    sample = msgpack.decode(row.record, type=Sample)
    updating, stop_at = TTLPolicy(snapshot, now).updating, time.monotonic() + TURN_SECONDS
    wait = timedelta()
    try:
        while sample.queue and row.requests < MAX_REQUESTS and time.monotonic() < stop_at:
            read_next(sample, snapshot.rules, partial(_get, row), updating)
            row.failures = 0
    except FplError as error:
        wait = min(FIRST_RETRY * 2 ** min(row.failures, 10), LAST_RETRY)
        row.failures += 1
        logger.info("The sample of top managers waits for %s: %s", wait, error)
    row.record, read = msgpack.encode(sample), len(sample.managers)
    row.resume_at = timezone.now() + wait if sample.queue else None
    row.is_usable = read >= USABLE_MANAGERS or (read > 0 and not sample.queue)
    row.save(update_fields=["record", "failures", "resume_at", "is_usable"])


def _get(row: ManagerSample, path: str) -> bytes:
    # Counted before it is sent, so that a crash cannot lose the count.
    ManagerSample.objects.filter(pk=row.pk).update(requests=F("requests") + 1)
    row.requests += 1
    try:
        return download(path, Lane.BACKGROUND, give_up_at=time.monotonic()).body
    finally:
        time.sleep(0 if settings.DEMO else PAUSE_SECONDS)


def _stamp(row: ManagerSample) -> str:
    return f"sample {row.pk} after {row.requests} requests"
