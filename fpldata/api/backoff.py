"""When FPL tells one of our processes to slow down, all of them do."""

import time
from contextlib import suppress
from math import ceil
from typing import cast

from redis import RedisError

from fpldata.api.errors import FplBusy
from fpldata.connections import sync_redis

PAUSE_KEY = "fpl:pause"
REFUSALS_KEY = "fpl:refusals"
FIRST_PAUSE_SECONDS = 2
LONGEST_PAUSE_SECONDS = 900


def back_off(asked_seconds: int | None) -> None:
    """Pause for as long as FPL asks or, if it does not say, twice as long as last time."""
    with suppress(RedisError):
        redis = sync_redis()
        refusals = int(cast(bytes | None, redis.get(REFUSALS_KEY)) or 0)
        seconds = min(asked_seconds or FIRST_PAUSE_SECONDS * 2**refusals, LONGEST_PAUSE_SECONDS)
        # Requests that were in flight together are refused together, and count once.
        if redis.set(PAUSE_KEY, 1, ex=seconds, nx=True) and not asked_seconds:
            redis.set(REFUSALS_KEY, refusals + 1, ex=2 * LONGEST_PAUSE_SECONDS)
        elif asked_seconds:
            redis.expire(PAUSE_KEY, seconds, gt=True)


def forget_refusals() -> None:
    with suppress(RedisError):
        sync_redis().delete(REFUSALS_KEY)


def pause_seconds() -> float:
    try:
        return max(sync_redis().pttl(PAUSE_KEY), 0) / 1000
    except RedisError:
        return 0


def wait_for_turn(give_up_at: float) -> None:
    """Sit out a pause, if it ends by that time on the monotonic clock."""
    while seconds := pause_seconds():
        if time.monotonic() + seconds > give_up_at:
            raise FplBusy(f"FPL is refusing our requests. We try again in {ceil(seconds)} s.")
        time.sleep(seconds)
