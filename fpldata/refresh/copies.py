"""The pages that every refresh reads, kept for as long as FPL's CDN would send them again."""

import re
import time
import zlib
from contextlib import suppress
from typing import cast

import msgspec
from redis import RedisError

from fpldata.api.client import FplResponse
from fpldata.connections import sync_redis

POLLED = re.compile(r"bootstrap-static/|fixtures/|event/\d+/live/")


def recall_copy(path: str) -> FplResponse | None:
    with suppress(RedisError):
        if stored := cast(bytes | None, sync_redis().get(f"fpl:copy:{path}")):
            return msgspec.msgpack.decode(zlib.decompress(stored), type=FplResponse)
    return None


def keep_copy(path: str, reply: FplResponse) -> None:
    if (seconds := int(reply.expires_at - time.time())) > 0:
        stored = zlib.compress(msgspec.msgpack.encode(reply), level=1)
        with suppress(RedisError):
            sync_redis().set(f"fpl:copy:{path}", stored, ex=seconds)
