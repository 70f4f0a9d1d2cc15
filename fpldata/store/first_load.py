"""A season's first load: how far it is, and waiting for its first forecast.

Its current step is kept in Redis under a key that lapses, so nobody waits for a load that died.
"""

import asyncio
from contextlib import suppress
from typing import cast

from redis import RedisError

from fpldata.connections import sync_redis
from fpldata.game import Season
from fpldata.snapshot import Snapshot
from fpldata.store.current import CHECK_EVERY_SECONDS, current_snapshot

KEY = "fpl:first-load"
LAPSE_SECONDS = 60
# After the load's end, so that every process has taken its last version before it stops waiting.
LINGER_SECONDS = 2
MAX_WAIT_SECONDS = 120  # Enough for a slow machine, and within the time that a run may take.


def lacks_forecast(season: Season) -> bool:
    """A season that is over has none, and needs none."""
    return not season.projections and not all(fixture.over for fixture in season.fixtures)


def announce_load_step(step: str) -> None:
    with suppress(RedisError):
        sync_redis().set(KEY, step, ex=LAPSE_SECONDS)


def announce_load_end() -> None:
    with suppress(RedisError):
        sync_redis().expire(KEY, LINGER_SECONDS)


def read_load_step() -> str | None:
    """None unless a first load is under way."""
    with suppress(RedisError):
        if step := cast(bytes | None, sync_redis().get(KEY)):
            return step.decode()
    return None


async def wait_for_snapshot() -> Snapshot | None:
    """`current_snapshot`, but during a first load it waits for the first forecast."""
    snapshot = await current_snapshot()
    for _ in range(round(MAX_WAIT_SECONDS / CHECK_EVERY_SECONDS)):
        is_usable = snapshot and not lacks_forecast(snapshot.season)
        if is_usable or not await asyncio.to_thread(read_load_step):
            break
        await asyncio.sleep(CHECK_EVERY_SECONDS)
        snapshot = await current_snapshot()
    return snapshot
