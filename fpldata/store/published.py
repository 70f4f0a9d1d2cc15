"""The current season in Redis, from where every process takes it."""

import zlib
from datetime import UTC, datetime
from typing import Any, cast, get_type_hints

from msgspec import msgpack
from msgspec.structs import replace

from fpldata.connections import sync_redis
from fpldata.game import Season
from fpldata.store.version import SnapshotVersion

KEY = "fpl:season:2"  # Numbered by format, so that an upgrade never reads the old one.
# Decoding holds the interpreter's lock, so long tables go in slices, between which the event
# loop gets a turn.
SLICED = ("players", "matches", "past_seasons")
SLICE_ROWS = 500

# Writes only a later stamp. Without the season itself, it can only confirm the version there.
PUBLISH = """
local held = redis.call('HMGET', KEYS[1], 'version', 'fetched_at')
local ahead = tonumber(ARGV[1]) - (tonumber(held[1]) or -1)
if ahead > 0 and not ARGV[3] then return 0 end
if ahead > 0 then
    redis.call('HSET', KEYS[1], 'version', ARGV[1], 'fetched_at', ARGV[2], 'season', ARGV[3])
elseif ahead == 0 and tonumber(ARGV[2]) > tonumber(held[2]) then
    redis.call('HSET', KEYS[1], 'fetched_at', ARGV[2])
end
return 1
"""


def publish(season: Season) -> None:
    script = sync_redis().register_script(PUBLISH)
    stamp = (season.version, season.fetched_at.timestamp())
    if not script([KEY], stamp):
        script([KEY], (*stamp, encode(season)))


def forget_published() -> None:
    """For when Postgres has gone back to a backup, and Redis holds what came after it."""
    sync_redis().delete(KEY)


def published_stamp() -> SnapshotVersion | None:
    version, fetched_at = _fields("version", "fetched_at")
    return SnapshotVersion(int(version), _time(fetched_at)) if version else None


def published_season() -> Season | None:
    body, fetched_at = _fields("season", "fetched_at")
    return replace(decode(body), fetched_at=_time(fetched_at)) if body else None


def _fields(*names: str) -> list[bytes]:
    return cast(list[bytes], sync_redis().hmget(KEY, list(names)))


def _time(timestamp: bytes) -> datetime:
    return datetime.fromtimestamp(float(timestamp), UTC)


def encode(season: Season) -> bytes:
    slices = [
        (name, msgpack.encode(rows[start : start + SLICE_ROWS]))
        for name in SLICED
        for rows in [getattr(season, name)]
        for start in range(0, len(rows), SLICE_ROWS)
    ]
    rest = replace(season, **dict.fromkeys(SLICED, ()))
    return zlib.compress(msgpack.encode((rest, slices)), level=1)


def decode(body: bytes) -> Season:
    rest, slices = msgpack.decode(
        zlib.decompress(body), type=tuple[Season, list[tuple[str, bytes]]]
    )
    types = get_type_hints(Season)
    tables: dict[str, tuple[Any, ...]] = dict.fromkeys(SLICED, ())
    for name, rows in slices:
        tables[name] += msgpack.decode(rows, type=types[name])
    return replace(rest, **tables)
