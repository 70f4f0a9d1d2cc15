from fpldata.models.change import Change
from fpldata.models.forecast import DeadlineForecast
from fpldata.models.refresh import Refresh
from fpldata.models.sample import ManagerSample
from fpldata.models.season import (
    ClubRow,
    FixtureRow,
    GameweekRow,
    MatchRatesRow,
    MatchRow,
    PastSeasonRow,
    PlayerRow,
    SeasonRow,
)

__all__ = [
    "Change",
    "ClubRow",
    "DeadlineForecast",
    "FixtureRow",
    "GameweekRow",
    "ManagerSample",
    "MatchRatesRow",
    "MatchRow",
    "PastSeasonRow",
    "PlayerRow",
    "Refresh",
    "SeasonRow",
]
