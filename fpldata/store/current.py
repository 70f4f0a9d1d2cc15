"""The snapshot that this process answers from, kept up with the latest version."""

import asyncio
import gc
import logging
import threading
import time
import zlib
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from math import inf
from typing import NoReturn

from django.db import Error as DatabaseError
from django.db import connection
from msgspec import DecodeError
from redis import RedisError

from fpldata.game import Season
from fpldata.snapshot import Snapshot
from fpldata.store.database import load_season, stored_stamp
from fpldata.store.published import publish, published_season, published_stamp
from fpldata.store.version import SnapshotVersion

logger = logging.getLogger(__name__)

CHECK_EVERY_SECONDS = 0.25
# A check that takes longer goes on behind, while callers get the snapshot that we hold.
WAIT_SECONDS = 1.0
WATCH_EVERY_SECONDS = 1.0
# By then, most answers that began on a replaced version have let go of it.
COLLECT_AFTER_SECONDS = 10


class SnapshotCache:
    """Looks for a later version when asked for the snapshot, on one thread for all callers."""

    def __init__(self, snapshot: Snapshot | None = None) -> None:
        self.snapshot = snapshot
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="snapshot")
        self._lock = threading.Lock()
        self._check: Future[None] | None = None
        self._checked_at = 0.0
        self._collect_at = inf
        self._trouble: Exception | None = None
        self._stalled = False  # A server hung on the last check, so nobody waits for the next.

    def due_check(self) -> tuple[Future[None], float | None] | None:
        """The check under way, if there is one to wait for, and for how long at most."""
        with self._lock:
            now = time.monotonic()
            idle = self._check is None or self._check.done()
            if idle and (self.snapshot is None or now - self._checked_at >= CHECK_EVERY_SECONDS):
                self._check, self._checked_at = self._thread.submit(self._catch_up), now
            if self._check is None or self._check.done():
                return None
            if self.snapshot is None:
                return self._check, None
            left = self._checked_at + WAIT_SECONDS - now
            return (self._check, left) if left > 0 and not self._stalled else None

    def close(self) -> None:
        self._thread.shutdown()

    def _catch_up(self) -> None:
        self._trouble = None
        try:
            if not self._from_redis():
                self._from_postgres()
        except DatabaseError as error:
            self._trouble = error
        except Exception:
            logger.exception("The season could not be loaded")
        finally:
            connection.close()
        stalled = bool(self._trouble) and time.monotonic() - self._checked_at > WAIT_SECONDS
        if stalled and not self._stalled:
            logger.warning("Serving the season that we hold: %s", self._trouble)
        self._stalled = stalled
        self._free_replaced_versions()

    def _free_replaced_versions(self) -> None:
        """A snapshot and its indexes form reference cycles, which only a full collection frees.

        Python would seldom start one: it counts objects, and cannot see how much they weigh.
        """
        if time.monotonic() >= self._collect_at:
            self._collect_at = inf
            gc.collect()

    def _from_redis(self) -> bool:
        try:
            stamp = published_stamp()
            if stamp is None or (
                self.snapshot and stamp < SnapshotVersion.of(self.snapshot.season)
            ):
                return False
            if self._confirm(stamp):
                return True
            season = published_season()
        except (RedisError, DecodeError, zlib.error) as error:
            self._trouble = error
            return False
        if season:
            self._adopt(season)
        return season is not None

    def _from_postgres(self) -> None:
        stamp = stored_stamp()
        if stamp and not self._confirm(stamp) and (season := load_season()):
            self._adopt(season)
        if stamp and self.snapshot and not self._trouble:
            with suppress(RedisError):
                publish(self.snapshot.season)

    def _adopt(self, season: Season) -> None:
        snapshot = Snapshot(season)
        try:
            if self.snapshot:
                self._collect_at = min(self._collect_at, time.monotonic() + COLLECT_AFTER_SECONDS)
                snapshot.derive_like(self.snapshot)
        finally:  # An index that cannot be built fails the tools that use it, and no others.
            self.snapshot = snapshot

    def _confirm(self, stamp: SnapshotVersion) -> bool:
        """Whether we hold that version. If so, it takes the stamp's age."""
        if self.snapshot is None or self.snapshot.version != stamp.version:
            return False
        if stamp.fetched_at > self.snapshot.season.fetched_at:
            self.snapshot = self.snapshot.confirmed_at(stamp.fetched_at)
        return True


holder = SnapshotCache()


async def current_snapshot() -> Snapshot | None:
    """None only until a first refresh has stored players and fixtures."""
    if due := holder.due_check():
        check, timeout_seconds = due
        await asyncio.wait([asyncio.wrap_future(check)], timeout=timeout_seconds)
    return holder.snapshot


async def keep_current() -> NoReturn:
    """For a web process: load each version as it appears, not when a question is waiting."""
    while True:
        await current_snapshot()
        await asyncio.sleep(WATCH_EVERY_SECONDS)


def load_snapshot() -> Snapshot | None:
    """The blocking form of `current_snapshot`."""
    if due := holder.due_check():
        check, timeout_seconds = due
        wait([check], timeout_seconds)
    return holder.snapshot
