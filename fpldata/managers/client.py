"""Managers' pages as one question reads them: from the cache if it can, else from FPL."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import TypeVar

from fpldata.api.client import TOO_SLOW, fetch
from fpldata.api.errors import FplError, FplMissing
from fpldata.api.managers import (
    Entry,
    EntryHistory,
    Picks,
    Transfer,
    entry_path,
    history_path,
    picks_path,
    transfers_path,
)
from fpldata.api.pacing import Lane
from fpldata.api.payloads import decode
from fpldata.managers.cache import CacheEntry, CacheRequest, cache_of
from fpldata.managers.ttl import BRIEF_SECONDS, FINAL, TTL, TTLPolicy
from fpldata.snapshot import Snapshot

Page = TypeVar("Page")

TIMEOUT_SECONDS = 1.5  # How long we wait for FPL when an old copy would do.
# What a team that does not exist adds to the asker's count, so that trying ids soon stops.
UNKNOWN_TEAM_REQUESTS = 25


async def free_of_charge(requests: int) -> None:
    pass


async def optional(reading: Awaitable[Page]) -> Page | None:
    """For what an answer can do without if FPL fails. The client keeps the failure."""
    with suppress(FplError):
        return await reading
    return None


class ManagerClient:
    """A page is None if FPL has none. If FPL fails, an old copy stands in, or FplError is raised.

    `charge` is awaited before each request to FPL, and raises an error of its own to forbid it.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        now: datetime,
        asker: str = "",
        charge: Callable[[int], Awaitable[None]] = free_of_charge,
        lane: Lane = Lane.USER,
    ) -> None:
        self.snapshot = snapshot
        self.ttl = TTLPolicy(snapshot, now)
        # If old copies stood in: when the oldest was fetched, and the gameweek that it knew of.
        self.stale_since: datetime | None = None
        self.known_gameweek = self.ttl.gameweek
        self._cache = cache_of(asyncio.get_running_loop())
        self._queue = self._cache.queue_of(asker)
        self._charge = charge
        self._lane = lane
        self._failures: dict[str, FplError] = {}  # By the team or league whose page failed.
        # Why a page could not be had at all. An answer that does without it must say so.
        self.failure: FplError | None = None

    async def entry(self, entry_id: int) -> Entry | None:
        return await self.read(entry_path(entry_id), Entry, self.ttl.live)

    async def history(self, entry_id: int) -> EntryHistory | None:
        return await self.read(history_path(entry_id), EntryHistory, self.ttl.until_scored)

    async def transfers(self, entry_id: int) -> list[Transfer] | None:
        """Newest first, with those of Wildcards and Free Hits."""
        return await self.read(transfers_path(entry_id), list[Transfer], self.ttl.until_deadline)

    async def picks(self, entry_id: int, gameweek: int) -> Picks | None:
        if not 0 < gameweek <= self.ttl.gameweek:
            return None
        final = self.snapshot.gameweeks[gameweek].checked
        ttl = FINAL if final else self.ttl.until_scored
        return await self.read(picks_path(entry_id, gameweek), Picks, ttl)

    async def read(self, path: str, shape: type[Page], ttl: TTL) -> Page | None:
        key = f"managers:{self.snapshot.season.start_year}:{path}"
        subject = re.sub(r"(?<=\d)/.*", "", path)
        download = partial(self._download, path, shape, ttl)
        wanted = CacheRequest(key, subject, shape, ttl.version_tag, download)
        cached = await self._cache.recall(wanted)
        if cached and wanted.is_met_by(cached):
            return cached.page
        if cached and cached.page is None:
            cached = None  # That a page was missing once says nothing of now.
        try:
            return (await self._renew(wanted, can_do_without=cached is not None)).page
        except FplError as error:
            if cached is None:
                self.failure = error
                raise
            fetched_at = datetime.fromtimestamp(cached.fetched_at, UTC)
            self.stale_since = min(fetched_at, self.stale_since or fetched_at)
            self.known_gameweek = min(cached.gameweek, self.known_gameweek)
            return cached.page

    async def _renew(self, wanted: CacheRequest[Page], can_do_without: bool) -> CacheEntry[Page]:
        async with self._queue:
            if failure := self._foreseen_failure(wanted.subject, can_do_without):
                raise FplError(*failure.args)
            if ours := wanted.key not in self._cache.renewals:
                await self._charge(1)
            try:
                async with asyncio.timeout(TIMEOUT_SECONDS if can_do_without else None):
                    outcome = await self._cache.renew(wanted)
            except TimeoutError:
                self._cache.circuit.record_failure(wanted.subject)
                outcome = FplError(TOO_SLOW)
            if isinstance(outcome, FplError):
                self._failures[wanted.subject] = outcome
                raise FplError(*outcome.args)
            if ours and outcome.page is None and wanted.shape is Entry:
                await self._charge(UNKNOWN_TEAM_REQUESTS)
            return outcome

    def _foreseen_failure(self, subject: str, can_do_without: bool) -> FplError | None:
        """A question waits for one failure of each subject, and for one in all if FPL is down."""
        if not self._cache.circuit.is_open:
            return self._failures.get(subject)
        return next(iter(self._failures.values()), FplError(TOO_SLOW) if can_do_without else None)

    async def _download(self, path: str, shape: type[Page], ttl: TTL) -> CacheEntry[Page]:
        gameweek, tag = self.ttl.gameweek, ttl.version_tag
        try:
            reply = await fetch(path, self._lane)
        except FplMissing:
            return CacheEntry(None, time.time(), time.time() + BRIEF_SECONDS, gameweek, tag)
        # An old copy from FPL's CDN may be from before the game last moved on.
        is_old = time.time() - reply.made_at > BRIEF_SECONDS
        until = max(time.time() + (BRIEF_SECONDS if is_old else ttl.seconds), reply.expires_at)
        return CacheEntry(decode(reply.body, shape), reply.made_at, until, gameweek, tag)
