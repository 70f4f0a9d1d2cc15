from fpldata.models.change import Change
from fpldata.models.forecast import DeadlineForecast
from fpldata.models.refresh import Refresh
from fpldata.models.season import (
    ClubRow,
    FixtureRow,
    GameweekRow,
    MatchRow,
    PastSeasonRow,
    PlayerRow,
    ProjectionRow,
    SeasonRow,
)

__all__ = [
    "Change",
    "ClubRow",
    "DeadlineForecast",
    "FixtureRow",
    "GameweekRow",
    "MatchRow",
    "PastSeasonRow",
    "PlayerRow",
    "ProjectionRow",
    "Refresh",
    "SeasonRow",
]
