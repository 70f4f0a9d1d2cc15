from fpldata.models.change import Change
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
    "FixtureRow",
    "GameweekRow",
    "MatchRow",
    "PastSeasonRow",
    "PlayerRow",
    "ProjectionRow",
    "Refresh",
    "SeasonRow",
]
