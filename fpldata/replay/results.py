"""How the default advice did in past seasons, as `benchmarks.seasons` last measured it."""

from functools import cache
from pathlib import Path

import msgspec

from fpldata.game import Record

SHIPPED_RESULTS = Path(__file__).with_name("results.json")


class ReplayResult(Record, frozen=True, kw_only=True):
    season: str
    gameweeks: int
    fitted: bool  # Whether the planner's weights were fitted on this season.
    runs: int
    mean_points: int
    lowest_points: int
    highest_points: int
    no_chips_runs: int
    no_chips_points: int


@cache
def load_results() -> list[ReplayResult]:
    return msgspec.json.decode(SHIPPED_RESULTS.read_bytes(), type=list[ReplayResult])
