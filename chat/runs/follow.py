"""Following a run, from any process, at any time."""

import asyncio
import copy
import math
import time
from collections.abc import AsyncIterator

from django.db import Error as DatabaseError

from chat.models import AgentRun, RunStatus
from chat.runs import leases
from chat.runs.relay import read_progress
from chat.runs.runner import RELAY_SECONDS, this_runner
from fpldata.connections import db_sync_to_async

RECHECK_SECONDS = 1.0
UNRELAYED_RECHECK_SECONDS = 0.25  # The run may have ended, or Redis may be down.
# Without Postgres nobody can tell us that a run has ended, so in the end we say so ourselves.
TIMEOUT_SECONDS = 60


def follow(run: AgentRun) -> AsyncIterator[AgentRun]:
    """The run as it stands, each time that it changes, and last of all as it is stored.

    The answer only grows until then. `trace` is the same list for as long as it is unchanged.
    """
    if execution := this_runner().executions.get(run.pk):
        return execution.progress.watch()
    return follow_remote(run)


async def finished(run: AgentRun) -> AgentRun:
    async for state in follow(run):
        run = state
    return run


async def follow_remote(run: AgentRun) -> AsyncIterator[AgentRun]:
    run, heard_at = copy.copy(run), time.monotonic()
    shown, checked_at = None, -math.inf
    while run.is_live:
        progress = await read_progress(run)
        interval = RECHECK_SECONDS if progress else UNRELAYED_RECHECK_SECONDS
        if time.monotonic() - checked_at > interval:
            checked_at = time.monotonic()
            try:
                stored = await db_sync_to_async(leases.reload)(run)
            except DatabaseError:
                if time.monotonic() - heard_at > TIMEOUT_SECONDS:
                    run.status, run.notice = RunStatus.INTERRUPTED, leases.INTERRUPTED
                    break
            else:
                if stored is None or not stored.is_live:
                    run.status = RunStatus.STOPPED  # Stands only if the chat has been deleted.
                    run = stored or run
                    break
                heard_at, progress = time.monotonic(), progress or (stored.answer, stored.trace)
        advance(run, *progress or ("", []))
        if shown != (run.answer, run.trace):
            shown = run.answer, run.trace
            yield run
        await asyncio.sleep(RELAY_SECONDS)
    yield run


def advance(run: AgentRun, answer: str, trace: list[dict[str, object]]) -> None:
    """Postgres lags Redis, and a follower who falls back on it must not go backwards."""

    def count_steps(calls: list[dict[str, object]]) -> int:
        return len(calls) + sum(bool(call["result"] or call["error"]) for call in calls)

    run.answer = max(run.answer, answer, key=len)
    run.trace = max(run.trace, trace, key=count_steps)
