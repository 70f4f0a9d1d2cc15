"""How fast all our processes together may ask FPL, and their pause when it refuses one."""

import time
from contextlib import suppress
from enum import Enum
from math import ceil
from typing import cast

from django.conf import settings
from redis import RedisError

from fpldata.api.errors import FplBusy
from fpldata.connections import sync_redis

PAUSE_KEY = "fpl:pause"
REFUSALS_KEY = "fpl:refusals"
FIRST_PAUSE_SECONDS = 2
LONGEST_PAUSE_SECONDS = 900

# A token bucket, kept as the time at which it will be full again (the generic cell rate
# algorithm). Given a token's cost and the burst, it takes one or returns the wait, all in ms.
TAKE_TOKEN = """
local clock = redis.call('TIME')
local now = clock[1] * 1000 + clock[2] / 1000
local full_at = math.max(tonumber(redis.call('GET', KEYS[1])) or 0, now) + ARGV[1]
if full_at - now > tonumber(ARGV[2]) then return math.ceil(full_at - now - ARGV[2]) end
redis.call('SET', KEYS[1], full_at, 'PX', math.ceil(full_at - now))
return 0
"""


class Lane(Enum):
    """Who is asking: the bucket that they draw on, and how many seconds' worth they may take.

    Each of the two buckets fills at half the site's rate, so neither can starve the other.
    Background work leaves the second half of its bucket to users who are waiting.
    """

    REFRESH = "fpl:rate:refresh", 60
    USER = "fpl:rate:managers", 30
    BACKGROUND = "fpl:rate:managers", 15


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


def take_token(lane: Lane) -> float:
    """Zero if a request may go now, and otherwise the seconds until one may."""
    key, burst_seconds = lane.value
    cost_ms = 60_000 / max(settings.SITE_FPL_REQUESTS_PER_MINUTE / 2, 1)
    try:
        take = sync_redis().register_script(TAKE_TOKEN)
        return cast(int, take([key], [cost_ms, max(1000 * burst_seconds, cost_ms + 1)])) / 1000
    except RedisError:
        return 0


def wait_for_turn(lane: Lane, give_up_at: float) -> None:
    """Sit out FPL's pause and the site's own rate, until that time on the monotonic clock."""
    while seconds := (pause := pause_seconds()) or take_token(lane):
        if time.monotonic() + seconds <= give_up_at:
            time.sleep(seconds)
        elif pause:
            raise FplBusy(f"FPL is refusing our requests. We try again in {ceil(pause)} s.")
        else:
            raise FplBusy("This site is asking FPL as often as it may. Try again in a moment.")
