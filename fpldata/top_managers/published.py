"""The latest usable sample: Redis carries it from Postgres, and each process keeps a copy."""

import asyncio
from dataclasses import dataclass
from datetime import datetime
from typing import cast

from django.conf import settings
from msgspec import msgpack
from redis import RedisError

from fpldata.connections import async_redis, sync_redis
from fpldata.snapshot import Snapshot
from fpldata.top_managers.estimates import TierEstimate, estimate_tier, field_teams
from fpldata.top_managers.sample import Sample
from fpldata.top_managers.strata import DEFAULT_TIER, TIERS

STAMP_KEY, RECORD_KEY = "fpl:top-managers:stamp", "fpl:top-managers:record"


@dataclass(frozen=True, eq=False)
class PublishedSample:
    stamp: bytes
    sample: Sample
    tiers: dict[int, TierEstimate]  # As picked, for the tiers of which enough was read.


_held: PublishedSample | None = None


def is_published(stamp: str) -> bool:
    return sync_redis().get(STAMP_KEY) == stamp.encode()


def publish_sample(stamp: str, record: bytes) -> None:
    sync_redis().mset({STAMP_KEY: stamp, RECORD_KEY: record})


async def load_sample(snapshot: Snapshot, now: datetime) -> PublishedSample | None:
    """This gameweek's or the last's, or else None. It costs one small read of Redis."""
    global _held
    try:
        if not settings.SAMPLE_TOP_MANAGERS or not (stamp := await async_redis().get(STAMP_KEY)):
            return None
        if _held is None or _held.stamp != stamp:
            stamp, record = cast(list[bytes], await async_redis().mget(STAMP_KEY, RECORD_KEY))
            _held = await asyncio.to_thread(_open, snapshot, stamp, record)
    except RedisError:  # Every answer that uses the sample can do without it.
        return None
    sample, age = _held.sample, snapshot.next_gameweek_id(now) - 1 - _held.sample.gameweek
    return _held if sample.start_year == snapshot.season.start_year and age in (0, 1) else None


async def load_tier(
    snapshot: Snapshot, now: datetime, tier: int = DEFAULT_TIER
) -> TierEstimate | None:
    """A tier's ownership, captaincy and effective ownership at the last deadline sampled."""
    published = await load_sample(snapshot, now)
    return published.tiers.get(tier) if published else None


def _open(snapshot: Snapshot, stamp: bytes, record: bytes) -> PublishedSample:
    sample = msgpack.decode(record, type=Sample)
    picked = field_teams(snapshot, sample)
    estimates = {tier: estimate_tier(sample, tier, picked) for tier in TIERS}
    return PublishedSample(stamp, sample, {tier: e for tier, e in estimates.items() if e})
