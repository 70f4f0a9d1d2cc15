"""Asking the solve queue for a plan, and waiting for it without blocking the event loop."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import cast
from uuid import uuid4

import msgspec
from kombu.exceptions import OperationalError
from redis import RedisError
from redis.asyncio.lock import Lock

from fpldata.connections import async_redis
from fpldata.planner.jobs import LEASE_SECONDS, PULSE_KEY, Job, Keys, Outcome
from fpldata.planner.problem import Plan, Problem
from fpldata.planner.solver.work_budget import SOLVE_SECONDS, full_work
from fpldata.planner.tasks import solve_job

WAIT_SECONDS = 30
SILENCE_SECONDS = 8.0  # With no sign of any worker for this long, there is none.
CHECK_EVERY_SECONDS = 0.5
MAX_SENDS = 2  # A job is sent again if its worker dies.

DOWN = "The planner is not running just now. Try again in a minute; other look-ups still work."
BUSY = "The planner is too busy just now. Try again in a minute."
FAILED = "The planner failed on this request. Try again, or ask for fewer gameweeks."
TOO_HARD = "The planner found no plan in its time. Ask for fewer gameweeks, chips or wishes."


class PlannerError(Exception):
    """In words fit for the user."""


class Solver:
    """Solves for one owner, who has one job on the queue at a time: so owners take turns."""

    def __init__(self, owner: str, charge: Callable[[], Awaitable[None]]) -> None:
        self._owner, self._charge, self._charged = owner, charge, False

    async def __call__(self, problem: Problem, share: float = 1.0) -> Plan | None:
        """The plan that this share of the full work finds, or None if the problem has none.

        Cancelling this ends the solve, unless someone else waits for it too.
        """
        work = share * full_work(problem)
        job = msgspec.json.encode(Job(problem=problem, work=work, seconds=SOLVE_SECONDS))
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                encoded = await async_redis().get(Keys.of(job).outcome) or await self._solve(job)
        except (RedisError, OperationalError) as error:
            raise PlannerError(DOWN) from error
        except TimeoutError as error:
            raise PlannerError(BUSY) from error
        outcome = msgspec.json.decode(encoded, type=Outcome)
        if outcome.out_of_time:
            raise PlannerError(TOO_HARD)
        return outcome.plan

    async def _solve(self, job: bytes) -> bytes:
        if not self._charged:
            await self._charge()
            self._charged = True
        async with turn_of(self._owner) as turn:
            return await Waiter(job, turn).wait()


@asynccontextmanager
async def turn_of(owner: str) -> AsyncIterator[Lock]:
    turn = async_redis().lock(f"plan:turn:{owner}", LEASE_SECONDS, sleep=0.02, thread_local=False)
    await turn.acquire()
    try:
        yield turn
    finally:
        with suppress(RedisError):
            await turn.release()


class Waiter:
    def __init__(self, job: bytes, turn: Lock) -> None:
        self._job, self._keys, self._turn = job, Keys.of(job), turn
        self._mailbox = f"plan:mailbox:{uuid4().hex}"
        self._sends, self._last_sign = 0, time.monotonic()

    async def wait(self) -> bytes:
        redis = async_redis()
        try:
            while not (outcome := await self._look()):
                await self._see_it_sent()
                if letter := await redis.blpop([self._mailbox], CHECK_EVERY_SECONDS):
                    return cast(bytes, letter[1])
                await self._turn.reacquire()
            return outcome
        finally:
            with suppress(RedisError):
                await redis.srem(self._keys.waiters, self._mailbox)

    async def _look(self) -> bytes | None:
        """Joins the waiters in the same step, so that an outcome cannot slip between the two."""
        look = async_redis().pipeline()
        look.sadd(self._keys.waiters, self._mailbox)
        look.expire(self._keys.waiters, LEASE_SECONDS)
        look.exists(PULSE_KEY)
        look.get(self._keys.outcome)
        look.lpop(self._mailbox)
        *_, pulse, cached, letter = await look.execute()
        if pulse:
            self._last_sign = time.monotonic()
        outcome: bytes | None = cached or letter
        return outcome

    async def _see_it_sent(self) -> None:
        redis = async_redis()
        if time.monotonic() - self._last_sign > SILENCE_SECONDS:
            await redis.delete(self._keys.claim)
            raise PlannerError(DOWN)
        if await redis.exists(self._keys.claim):
            return
        if self._sends == MAX_SENDS:
            raise PlannerError(FAILED)
        # Shielded, as a claim with no job behind it would leave the next asker waiting in vain.
        await asyncio.shield(self._send())

    async def _send(self) -> None:
        if await async_redis().set(self._keys.claim, "queued", nx=True, ex=WAIT_SECONDS):
            self._sends += 1
            await asyncio.to_thread(
                solve_job.apply_async, (self._job.decode(),), expires=WAIT_SECONDS, retry=False
            )
