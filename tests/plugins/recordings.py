"""Real FPL responses: read straight into a snapshot, or served by the replay server."""

import gzip
import json
import runpy
import threading
import zlib
from contextlib import contextmanager
from datetime import datetime
from functools import cache, lru_cache, partial

import pytest
from msgspec.structs import replace

from fpldata.api.client import http
from fpldata.api.season import read_season
from fpldata.connections import sync_redis
from fpldata.snapshot import Snapshot
from fpldata.store import current, published
from tests.needs import shared_path

MAIN = "2025-26-gw32-double-and-blank-ahead"
RECORDINGS = (
    "2025-26-gw19-in-play",
    MAIN,
    "2025-26-season-over",
    "2026-27-preseason-july",
    "2026-27-preseason-august",
    "2026-27-gw1-day1-done",
    "2026-27-gw1-in-play",
)


def recorded_page(name, path):
    file = shared_path(f"recordings/{name}") / f"{path.strip('/')}.json.gz"
    return gzip.decompress(file.read_bytes()) if file.is_file() else None


def recorded_at(name):
    manifest = json.loads(shared_path(f"recordings/{name}/manifest.json").read_bytes())
    return datetime.fromisoformat(manifest["recorded_utc"])


@cache
def recorded(name=MAIN):
    """A recording's snapshot, without projections, and the moment when it was made."""
    season = read_season(partial(recorded_page, name))
    return Snapshot(replace(season, version=zlib.crc32(name.encode()))), recorded_at(name)


@pytest.fixture
def replay(settings):
    """`replay(name)` points FPL and the game's clock at a recording; call it again to move on.

    It returns the server: set its `fault`, or read its `requests`.
    """
    with serving_recordings(settings) as serve:
        yield serve


@contextmanager
def serving_recordings(settings):
    tool = runpy.run_path(str(shared_path("tools/fpl_replay.py")))
    server = tool["Replay"](recording=None)
    server.handle_error = lambda request, address: None  # A client that has hung up.

    def serve(name=MAIN):
        server.recording = shared_path(f"recordings/{name}")
        settings.FPL_API_BASE = server.settings()["FPL_API_BASE"]
        settings.FPL_NOW = recorded_at(name)
        return server

    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield serve
    server.shutdown()
    server.server_close()
    http().close()
    http.cache_clear()


@pytest.fixture(autouse=True)
def holder(monkeypatch):
    """Each test starts with no snapshot in the process, and sees a new version at once."""
    monkeypatch.setattr(current, "holder", current.SnapshotCache())
    monkeypatch.setattr(current, "CHECK_EVERY_SECONDS", 0)
    monkeypatch.setattr(current, "WAIT_SECONDS", 30)
    yield current.holder
    current.holder.close()


@pytest.fixture
def publish(holder):
    """`publish(snapshot)` makes it the current one, here and for any process on this Redis."""

    def make_current(snapshot):
        stamp = {"version": snapshot.version, "fetched_at": snapshot.season.fetched_at.timestamp()}
        sync_redis().hset(published.KEY, mapping={**stamp, "season": _encoded(snapshot)})
        holder.snapshot = snapshot
        return snapshot

    return make_current


@lru_cache(maxsize=8)
def _encoded(snapshot):
    return published.encode(snapshot.season)
