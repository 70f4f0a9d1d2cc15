"""Rate limits, counted per user in Redis, so that they hold across interfaces and processes."""

import time
from contextlib import suppress
from typing import Literal

from django.conf import settings
from redis import RedisError

from accounts.models import User
from fpldata.connections import async_redis

Limited = Literal["questions", "tool calls", "plans", "uploads", "requests to FPL"]
WINDOW_SECONDS = 60


class RateLimited(Exception):
    def __init__(self, what: Limited, retry_seconds: int) -> None:
        limit = settings.RATE_LIMITS[what]
        super().__init__(f"That is over {limit:,} {what} a minute. Try again in {retry_seconds} s.")
        self.retry_seconds = retry_seconds


async def throttle(user: User, what: Limited, count: int = 1) -> None:
    window, elapsed = divmod(int(time.time()), WINDOW_SECONDS)
    key = f"rate:{what}:{user.pk}:{window}"
    # Without Redis we serve on: money is guarded by the daily budgets, which are in Postgres.
    with suppress(RedisError):
        counting = async_redis().pipeline(transaction=False)
        counting.incrby(key, count)
        counting.expire(key, WINDOW_SECONDS)
        used, _ = await counting.execute()
        if used > settings.RATE_LIMITS[what]:
            raise RateLimited(what, WINDOW_SECONDS - elapsed)
