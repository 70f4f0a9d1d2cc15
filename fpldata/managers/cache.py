"""Copies of FPL's pages, in this process and in Redis, and the one fetch that renews each."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

import msgspec
from redis import RedisError
from redis.asyncio.lock import Lock

from fpldata.api.errors import FplError
from fpldata.connections import async_redis

Page = TypeVar("Page")

KEEP_SECONDS = 8 * 24 * 3600  # Long after a copy is fresh, it stands in while FPL is down.
COPIES_IN_MEMORY = 8000
CLAIM_SECONDS = 5
POLL_SECONDS = 0.025
OPEN_SECONDS = 10
FETCHES_PER_ASKER = 8
LOOKUPS_AT_ONCE = 16


class CacheEntry(msgspec.Struct, Generic[Page], frozen=True):
    page: Page | None  # None: FPL has no such page.
    fetched_at: float  # Like `fresh_until`, in seconds by the real clock.
    fresh_until: float
    gameweek: int  # The one that was current.
    version_tag: str  # The state of the game that it is true for.


@dataclass(frozen=True)
class CacheRequest(Generic[Page]):
    key: str
    subject: str  # The team or league that the page is about.
    shape: type[Page]
    version_tag: str
    download: Callable[[], Awaitable[CacheEntry[Page]]]

    def is_met_by(self, copy: CacheEntry[Page]) -> bool:
        return copy.version_tag == self.version_tag and time.time() < copy.fresh_until


class CircuitBreaker:
    """Open while FPL itself seems down, so that nobody waits for it who could have an old copy.

    One team's or league's bad pages prove nothing: it takes two of them failing in a row.
    """

    def __init__(self) -> None:
        self._last_failed: str | None = None
        self._open_until = 0.0

    @property
    def is_open(self) -> bool:
        return time.monotonic() < self._open_until

    def record_failure(self, subject: str) -> None:
        if self.is_open or self._last_failed not in (None, subject):
            self._open_until = time.monotonic() + OPEN_SECONDS
        self._last_failed = subject

    def record_success(self) -> None:
        self._last_failed, self._open_until = None, 0.0


class PageCache:
    """Without Redis it works on, for this process alone."""

    def __init__(self) -> None:
        self.renewals: dict[str, asyncio.Task[CacheEntry[Any] | FplError]] = {}
        self._memory: OrderedDict[str, CacheEntry[Any]] = OrderedDict()
        self._queues: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._lookups = asyncio.Semaphore(LOOKUPS_AT_ONCE)
        self.circuit = CircuitBreaker()

    def queue_of(self, asker: str) -> asyncio.Semaphore:
        """Each asker waits in a queue of their own, so a huge league holds up nobody else."""
        return self._queues.setdefault(asker, asyncio.Semaphore(FETCHES_PER_ASKER))

    async def recall(self, wanted: CacheRequest[Page]) -> CacheEntry[Page] | None:
        """The newest copy that we hold, fresh or not."""
        ours = self._memory.get(wanted.key)
        if ours and wanted.is_met_by(ours):
            return self._remember(wanted.key, ours)
        with suppress(RedisError, msgspec.DecodeError):
            async with self._lookups:
                stored = await async_redis().get(wanted.key)
            if stored:
                shape: Any = wanted.shape  # To mypy, a class is not hashable.
                return self._remember(wanted.key, decoder(shape).decode(stored))
        return ours

    async def renew(self, wanted: CacheRequest[Page]) -> CacheEntry[Page] | FplError:
        """Start the fetch, or join it. It outlives anyone who stops waiting."""
        if wanted.key not in self.renewals:
            self.renewals[wanted.key] = asyncio.create_task(self._renew(wanted))
        return await asyncio.shield(self.renewals[wanted.key])

    async def _renew(self, wanted: CacheRequest[Page]) -> CacheEntry[Page] | FplError:
        try:
            return await self._fetch_once(wanted)
        except FplError as error:
            self.circuit.record_failure(wanted.subject)
            return error
        finally:
            del self.renewals[wanted.key]

    async def _fetch_once(self, wanted: CacheRequest[Page]) -> CacheEntry[Page]:
        """One process claims the fetch and the others watch for its copy."""
        claim = async_redis().lock(f"{wanted.key}:claim", CLAIM_SECONDS, thread_local=False)
        give_up_at = time.monotonic() + CLAIM_SECONDS
        while not await try_claim(claim) and time.monotonic() < give_up_at:
            await asyncio.sleep(POLL_SECONDS)
            if (copy := await self.recall(wanted)) and wanted.is_met_by(copy):
                return copy
        try:
            if (copy := await self.recall(wanted)) and wanted.is_met_by(copy):
                return copy
            copy = self._remember(wanted.key, await wanted.download())
            self.circuit.record_success()
            with suppress(RedisError):
                await async_redis().set(wanted.key, msgspec.json.encode(copy), ex=KEEP_SECONDS)
            return copy
        finally:
            with suppress(RedisError):  # Also raised for a claim that is not, or no longer, ours.
                await claim.release()

    def _remember(self, key: str, copy: CacheEntry[Page]) -> CacheEntry[Page]:
        known = self._memory.pop(key, copy)
        self._memory[key] = newest = max(copy, known, key=lambda c: c.fetched_at)
        if len(self._memory) > COPIES_IN_MEMORY:
            self._memory.popitem(last=False)
        return newest


async def try_claim(claim: Lock) -> bool:
    try:
        return bool(await claim.acquire(blocking=False))
    except RedisError:
        return True


@cache
def decoder(shape: Any) -> msgspec.json.Decoder[CacheEntry[Any]]:
    return msgspec.json.Decoder(CacheEntry[shape])


@lru_cache(maxsize=1)
def cache_of(loop: asyncio.AbstractEventLoop) -> PageCache:
    """Tasks and queues belong to an event loop, and a process runs one at a time."""
    return PageCache()
