"""How well the season model's chances have matched what real managers went on to do."""

from functools import cache
from pathlib import Path

import msgspec

from fpldata.game import Record

SHIPPED_CALIBRATION = Path(__file__).with_name("calibration.json")


class ChanceBand(Record, frozen=True, kw_only=True):
    """Every case in which we gave the favourite a chance in this range."""

    from_pct: int
    to_pct: int
    cases: int
    said_pct: float
    happened_pct: float


class Calibration(Record, frozen=True, kw_only=True):
    season: str
    managers: int
    first_gameweek: int  # Chances were worked out after each gameweek from this one on.
    until_gameweek: int
    inside_range_pct: float  # Of real gaps, in our 80% range.
    brier: float
    baseline_brier: float  # Knowing only the gap and the weeks left.
    bands: list[ChanceBand]


@cache
def shipped_calibration() -> Calibration:
    return msgspec.json.decode(SHIPPED_CALIBRATION.read_bytes(), type=Calibration)
