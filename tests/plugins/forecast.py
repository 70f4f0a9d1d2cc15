"""Recorded and fictional seasons with their forecasts, each worked out once."""

from functools import cache

from msgspec.structs import replace

from fpldata.demo.calendar import BEFORE_DEADLINE
from fpldata.forecast.predict import project
from fpldata.snapshot import Snapshot
from tests.plugins.demo import demo_snapshot
from tests.plugins.recordings import MAIN, recorded


@cache
def with_forecast(snapshot, now):
    return Snapshot(replace(snapshot.season, projections=project(snapshot, now)))


def projected(name=MAIN):
    """A recording, or "demo", with projections, and its moment."""
    snapshot, now = (demo_snapshot(), BEFORE_DEADLINE) if name == "demo" else recorded(name)
    return with_forecast(snapshot, now), now


def changed(snapshot, player, **fields):
    """The season with other facts about one player, and no forecast."""
    players = (replace(p, **fields) if p.id == player.id else p for p in snapshot.season.players)
    return Snapshot(replace(snapshot.season, players=tuple(players), projections=()))
