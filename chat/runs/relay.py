"""Runs across processes. Redis carries their progress and requests to stop them.

Postgres has both too, some seconds later, so all that is lost with Redis is promptness.
"""

import json
from contextlib import suppress
from typing import Any
from uuid import UUID

from redis import RedisError

from chat.models import AgentRun
from fpldata.connections import async_redis

PROGRESS_KEY = "runs:progress"
STOPS_KEY = "runs:stops"
KEEP_SECONDS = 60


class Publisher:
    """Sends what has changed in all of a process's runs, in one round trip."""

    def __init__(self) -> None:
        self._sent: dict[str, Any] = {}

    async def exchange(self, runs: list[AgentRun]) -> set[UUID]:
        """Publish these runs, withdraw any others of ours, and learn which are to stop."""
        now = {f"{r.pk}:{part}": getattr(r, part) for r in runs for part in ("answer", "trace")}
        changed = {k: json.dumps(v) for k, v in now.items() if self._sent.get(k) is not v}
        commands = async_redis().pipeline(transaction=False)
        if changed:
            commands.hset(PROGRESS_KEY, mapping=changed)  # type: ignore[arg-type]
            commands.expire(PROGRESS_KEY, KEEP_SECONDS)
        if ended := self._sent.keys() - now.keys():
            commands.hdel(PROGRESS_KEY, *ended)
        commands.smembers(STOPS_KEY)
        try:
            *_, stops = await commands.execute()
        except RedisError:
            self._sent = dict.fromkeys(self._sent)  # It may come back empty.
            return set()
        self._sent = now
        return {UUID(bytes=stop) for stop in stops}


async def read_progress(run: AgentRun) -> tuple[str, list[Any]] | None:
    """The answer and trace of a run that another process is answering."""
    with suppress(RedisError):
        parts = [f"{run.pk}:answer", f"{run.pk}:trace"]
        answer, trace = await async_redis().hmget(PROGRESS_KEY, parts)
        if answer and trace:
            return json.loads(answer), json.loads(trace)
    return None


async def announce_stop(run: AgentRun) -> None:
    with suppress(RedisError):
        commands = async_redis().pipeline(transaction=False)
        commands.sadd(STOPS_KEY, run.pk.bytes)
        commands.expire(STOPS_KEY, 5)
        await commands.execute()
