"""Managers' pages as one question reads them: from the cache if it can, else from FPL."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from functools import partial
from typing import TypeVar

from fpldata.api.client import fetch
from fpldata.api.errors import FplError, FplMissing
from fpldata.api.managers import Entry, EntryHistory, Picks, Transfer
from fpldata.api.payloads import decode
from fpldata.managers.cache import CacheEntry, CacheRequest, cache_of
from fpldata.managers.ttl import BRIEF_SECONDS, FINAL, TTL, TTLPolicy
from fpldata.snapshot import Snapshot

Page = TypeVar("Page")

TIMEOUT_SECONDS = 1.5  # How long we wait for FPL when an old copy would do.


async def free_of_charge() -> None:
    pass


class ManagerClient:
    """A page is None if FPL has none. If FPL fails, an old copy stands in, or FplError is raised.

    `charge` is awaited before each request to FPL, and raises FplError to forbid it.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        now: datetime,
        asker: str = "",
        charge: Callable[[], Awaitable[None]] = free_of_charge,
    ) -> None:
        self.snapshot = snapshot
        self.lifetimes = TTLPolicy(snapshot, now)
        # If old copies stood in: when the oldest was fetched, and the gameweek that it knew of.
        self.stale_since: datetime | None = None
        self.known_gameweek = self.lifetimes.gameweek
        self._cache = cache_of(asyncio.get_running_loop())
        self._queue = self._cache.queue_of(asker)
        self._charge = charge
        self._failure: FplError | None = None

    async def entry(self, entry_id: int) -> Entry | None:
        return await self.read(f"entry/{entry_id}/", Entry, self.lifetimes.live)

    async def history(self, entry_id: int) -> EntryHistory | None:
        return await self.read(
            f"entry/{entry_id}/history/", EntryHistory, self.lifetimes.until_scored
        )

    async def transfers(self, entry_id: int) -> list[Transfer] | None:
        """Newest first, with those of Wildcards and Free Hits."""
        path = f"entry/{entry_id}/transfers/"
        return await self.read(path, list[Transfer], self.lifetimes.until_deadline)

    async def picks(self, entry_id: int, gameweek: int) -> Picks | None:
        if not 0 < gameweek <= self.lifetimes.gameweek:
            return None
        final = self.snapshot.gameweeks[gameweek].checked
        lifetime = FINAL if final else self.lifetimes.until_scored
        return await self.read(f"entry/{entry_id}/event/{gameweek}/picks/", Picks, lifetime)

    async def read(self, path: str, shape: type[Page], lifetime: TTL) -> Page | None:
        key = f"managers:{self.snapshot.season.start_year}:{path}"
        wanted = CacheRequest(
            key, shape, lifetime.moment, partial(self._download, path, shape, lifetime)
        )
        held = await self._cache.recall(wanted)
        if held and wanted.is_met_by(held):
            return held.page
        if held and held.page is None:
            held = None  # That a page was missing once says nothing of now.
        try:
            return (await self._renew(wanted, can_do_without=held is not None)).page
        except FplError:
            if held is None:
                raise
            fetched_at = datetime.fromtimestamp(held.fetched_at, UTC)
            self.stale_since = min(fetched_at, self.stale_since or fetched_at)
            self.known_gameweek = min(held.gameweek, self.known_gameweek)
            return held.page

    async def _renew(self, wanted: CacheRequest[Page], can_do_without: bool) -> CacheEntry[Page]:
        async with self._queue:
            if can_do_without and self._cache.resting:
                raise FplError("FPL is not answering.")
            # One failure speaks for the rest of this question's pages.
            if self._failure:
                raise FplError(*self._failure.args)
            if wanted.key not in self._cache.renewals:
                await self._charge()
            try:
                async with asyncio.timeout(TIMEOUT_SECONDS if can_do_without else None):
                    outcome = await self._cache.renew(wanted)
            except TimeoutError:
                self._cache.rest()
                raise FplError("FPL is not answering.") from None
            if isinstance(outcome, FplError):
                self._failure = outcome
                raise FplError(*outcome.args)
            return outcome

    async def _download(self, path: str, shape: type[Page], lifetime: TTL) -> CacheEntry[Page]:
        try:
            page, seconds = decode(await fetch(path), shape), lifetime.seconds
        except FplMissing:
            page, seconds = None, BRIEF_SECONDS
        now = time.time()
        return CacheEntry(page, now, now + seconds, self.lifetimes.gameweek, lifetime.moment)
