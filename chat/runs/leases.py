"""Who may write to a run: the process that claimed it, until its lease lapses and is swept."""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from chat.models import AgentRun, AgentRunQuerySet, RunStatus
from chat.runs.metrics import RUNS
from chat.runs.replace import settle_retry

LEASE = timedelta(seconds=15)
INTERRUPTED = "The answer was interrupted on our side. Try again."


def lease_end() -> datetime:
    return timezone.now() + LEASE


def claim(run: AgentRun) -> bool:
    waiting = AgentRun.objects.filter(pk=run.pk, status=RunStatus.QUEUED)
    return waiting.update(status=RunStatus.RUNNING, lease_until=lease_end()) == 1


def renew(run_ids: set[UUID]) -> set[UUID]:
    """Returns those that should go on: not stopped, swept or deleted."""
    held = AgentRun.objects.filter(pk__in=run_ids).live()
    held.filter(lease_until__lt=lease_end() - LEASE / 3).update(lease_until=lease_end())
    return {*held.filter(stop_requested=False).values_list("pk", flat=True)}


def write(run: AgentRun, fields: dict[str, Any]) -> bool:
    """Store the fields and renew the lease. False if the run has been ended or deleted."""
    return AgentRun.objects.filter(pk=run.pk).live().update(lease_until=lease_end(), **fields) == 1


def finish(run: AgentRun, fields: dict[str, Any]) -> AgentRun | None:
    """Store a run's end, and return it as stored. None if it has been swept or deleted."""
    run.words = run.search_words
    fields = fields | {"words": run.words}
    if not run.keeps_earlier:
        return run if write(run, fields) else None
    with transaction.atomic():
        if not write(run, fields):
            return None
        settle_retry(run)
        return AgentRun.objects.get(pk=run.pk)


@transaction.atomic
def sweep(runs: AgentRunQuerySet) -> int:
    """End those of the runs whose process has gone."""
    now = timezone.now()
    lapsed = list(runs.live().filter(lease_until__lt=now).select_for_update())
    ending = {"status": RunStatus.INTERRUPTED, "notice": INTERRUPTED, "error": "The lease lapsed."}
    for run in lapsed:
        vars(run).update(ending)
        finish(run, {**ending, "finished_at": now})
    RUNS.labels(RunStatus.INTERRUPTED).inc(len(lapsed))
    return len(lapsed)


def reload(run: AgentRun) -> AgentRun | None:
    """The run as Postgres has it, swept first if need be. None if it has been deleted."""
    row = AgentRun.objects.filter(pk=run.pk)
    found = row.first()
    if found and found.is_live and found.lease_until < timezone.now():
        sweep(row)
        return row.first()
    return found
