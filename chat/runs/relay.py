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
FOLLOWED_KEY = "runs:followed"
STOPS_KEY = "runs:stops"
KEEP_SECONDS = 60
ANNOUNCE_SECONDS = 10


class Publisher:
    """Sends what has changed in those of a process's runs that another process follows."""

    def __init__(self) -> None:
        self._sent: dict[str, Any] = {}
        self._followed: set[bytes] = set()

    async def exchange(self, runs: list[AgentRun]) -> set[UUID]:
        """Publish these runs, withdraw any others of ours, and learn which are to stop."""
        runs = [run for run in runs if run.pk.bytes in self._followed]
        now = {f"{r.pk}:{part}": getattr(r, part) for r in runs for part in ("answer", "trace")}
        changed = {k: json.dumps(v) for k, v in now.items() if self._sent.get(k) is not v}
        commands = async_redis().pipeline(transaction=False)
        if changed:
            commands.hset(PROGRESS_KEY, mapping=changed)  # type: ignore[arg-type]
            commands.expire(PROGRESS_KEY, KEEP_SECONDS)
        if ended := self._sent.keys() - now.keys():
            commands.hdel(PROGRESS_KEY, *ended)
        commands.smembers(FOLLOWED_KEY)
        commands.smembers(STOPS_KEY)
        try:
            *_, followed, stops = await commands.execute()
        except RedisError:
            self._sent = dict.fromkeys(self._sent)  # It may come back empty.
            return set()
        self._sent, self._followed = now, followed | {run.pk.bytes for run in runs}
        return {UUID(bytes=stop) for stop in stops}


async def read_progress(run: AgentRun) -> tuple[str, list[Any]] | None:
    """The answer and trace of a run that another process is answering, once it has heard us ask."""
    with suppress(RedisError):
        parts = [f"{run.pk}:answer", f"{run.pk}:trace"]
        answer, trace = await async_redis().hmget(PROGRESS_KEY, parts)
        if answer and trace:
            return json.loads(answer), json.loads(trace)
        await _announce(FOLLOWED_KEY, run)
    return None


async def announce_stop(run: AgentRun) -> None:
    with suppress(RedisError):
        await _announce(STOPS_KEY, run)


async def _announce(key: str, run: AgentRun) -> None:
    commands = async_redis().pipeline(transaction=False)
    commands.sadd(key, run.pk.bytes)
    # Not renewed, or a busy site's set would grow for ever. What is missed is said again, by the
    # follower's next read or by Postgres.
    commands.expire(key, ANNOUNCE_SECONDS, nx=True)
    await commands.execute()
