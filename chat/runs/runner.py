"""The runs of this process: how many it takes, keeping them alive, and letting them finish."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import Context
from uuid import UUID

import structlog
from django.conf import settings
from django.db import Error as DatabaseError

from accounts.models import User
from chat.agent.claude import connections
from chat.models import AgentRun, RunStatus
from chat.runs import leases
from chat.runs.execution import Execution
from chat.runs.refusal import RequestRejected
from chat.runs.relay import Publisher
from fpldata.connections import db_sync_to_async, per_loop

log = structlog.get_logger(__name__)

RELAY_SECONDS = 0.1
HEARTBEAT_SECONDS = 1.0
# Storing a run costs as much as a second of its stream.
BEATS_PER_CHECKPOINT = 5
DRAIN_SECONDS = 25
USER_SHARE = 0.1  # Of a process's runs, so that one user cannot starve the rest.


class Runner:
    def __init__(self) -> None:
        self.executions: dict[UUID, Execution] = {}
        self.draining = False
        self._places: Counter[int] = Counter()  # By user.
        self._chores: set[asyncio.Task[None]] = set()
        self._publisher = Publisher()

    @contextmanager
    def place_for(self, user: User) -> Iterator[None]:
        """Hold a place while a run is being stored, or refuse at once."""
        if self.draining or self._places.total() >= settings.MAX_RUNS_PER_PROCESS:
            raise RequestRejected(
                "We are very busy. Try again in a few seconds.", 503, retry_seconds=3
            )
        if self._places[user.pk] >= (most := max(1, settings.MAX_RUNS_PER_PROCESS * USER_SHARE)):
            why = f"You have {most:.0f} answers under way. Wait for one to finish."
            raise RequestRejected(why, 429, retry_seconds=3)
        self._places[user.pk] += 1
        try:
            yield
        finally:
            self._places -= Counter([user.pk])

    def launch(self, run: AgentRun, user: User, *, opens_conversation: bool) -> None:
        execution = Execution(run, user, opens_conversation=opens_conversation)
        self.executions[run.pk] = execution
        self._places[user.pk] += 1
        execution.task.add_done_callback(lambda _: self._forget(execution))
        running = {chore.get_name() for chore in self._chores if not chore.done()}
        for chore in (self._relay, self._beat, self._checkpoint):
            if chore.__name__ not in running:
                task = asyncio.create_task(chore(), name=chore.__name__, context=Context())
                self._chores.add(task)
                task.add_done_callback(self._chores.discard)

    def _forget(self, execution: Execution) -> None:
        del self.executions[execution.run.pk]
        self._places -= Counter([execution.user.pk])

    def stop(self, run_id: UUID) -> None:
        if execution := self.executions.get(run_id):
            execution.end(RunStatus.STOPPED)

    async def _relay(self) -> None:
        while True:
            await asyncio.sleep(RELAY_SECONDS)
            runs = [execution.run for execution in self.executions.values()]
            for run_id in await self._publisher.exchange(runs):
                self.stop(run_id)
            if not runs and not self.executions:
                return

    async def _beat(self) -> None:
        while self.executions:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            held = {*self.executions}
            try:
                # Ahead of the queue, so that a rush slows answers down but does not lose them.
                wanted = await db_sync_to_async(leases.renew, urgent=True)(held)
            except DatabaseError:
                log.warning("leases could not be renewed")
                continue
            for run_id in held - wanted:
                self.stop(run_id)

    async def _checkpoint(self) -> None:
        """Store progress one run at a time, for a crash or a Redis outage to fall back on."""
        beats: dict[UUID, int] = {}
        while self.executions:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            beats = {run_id: beats.get(run_id, 0) + 1 for run_id in self.executions}
            for run_id, count in beats.items():
                if count % BEATS_PER_CHECKPOINT == 0 and (due := self.executions.get(run_id)):
                    with suppress(DatabaseError):
                        await db_sync_to_async(leases.write)(due.run, due.state())

    async def drain(self) -> None:
        """Take no more questions, and let the answers under way finish."""
        self.draining = True
        give_up_at = time.monotonic() + DRAIN_SECONDS
        while self._places:
            if time.monotonic() > give_up_at + 5:
                break
            if time.monotonic() > give_up_at:
                for execution in self.executions.values():
                    execution.end(RunStatus.INTERRUPTED, leases.INTERRUPTED, "Shut down.")
            await asyncio.sleep(0.02)
        for chore in self._chores:
            chore.cancel()
        await asyncio.gather(*self._chores, return_exceptions=True)
        await self._publisher.exchange([])


this_runner = per_loop(Runner)


async def drain() -> None:
    await this_runner().drain()
    await connections().aclose()
