from datetime import datetime
from typing import NamedTuple

from fpldata.game import Season


class SnapshotVersion(NamedTuple):
    """Enough to tell whether a copy of the season is behind. Later stamps compare greater."""

    version: int
    fetched_at: datetime

    @classmethod
    def of(cls, season: Season) -> "SnapshotVersion":
        return cls(season.version, season.fetched_at)
