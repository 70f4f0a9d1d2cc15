"""The fictional season, at its own moment or at any other (see `fpldata.demo.calendar`)."""

from functools import cache, partial

import pytest
from msgspec.structs import replace

from fpldata.api.season import read_season
from fpldata.demo.api import respond
from fpldata.demo.calendar import BEFORE_DEADLINE
from fpldata.snapshot import Snapshot


@cache
def demo_snapshot(now=BEFORE_DEADLINE):
    """Without projections."""
    season = read_season(partial(respond, now=now))
    return Snapshot(replace(season, version=int(now.timestamp()) // 60))


@pytest.fixture
def demo_at(settings, publish):
    """`demo_at(moment)` makes the demo our FPL, pins the clock and gives the current snapshot."""

    def go_to(now):
        settings.DEMO, settings.FPL_NOW = True, now
        return publish(demo_snapshot(now))

    return go_to


@pytest.fixture
def demo(demo_at):
    return demo_at(BEFORE_DEADLINE)
