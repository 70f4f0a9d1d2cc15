"""The line under the page's title: the next deadline, and the age of the data."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from chat.tools.calls import describe_span
from chat.tools.freshness import STALE_AFTER
from fpldata.clock import game_now
from fpldata.game import Gameweek
from fpldata.snapshot import Snapshot

# Refreshes are hourly at their slowest, so by now two have failed.
URGENT_WITHIN = timedelta(hours=3)


@dataclass(frozen=True)
class GameStatus:
    gameweek: Gameweek | None  # None when the season has no deadline left.
    countdown: str
    is_urgent: bool
    fetched_at: datetime
    data_age: str
    is_stale: bool


def read_game_status(snapshot: Snapshot | None) -> GameStatus | None:
    if snapshot is None:
        return None
    now = game_now()
    gameweek = snapshot.next_gameweek(now)
    left = gameweek.deadline - now if gameweek else timedelta.max
    age = timezone.now() - snapshot.season.fetched_at
    return GameStatus(
        gameweek=gameweek,
        countdown=describe_span(left),
        is_urgent=left < URGENT_WITHIN,
        fetched_at=snapshot.season.fetched_at,
        data_age=describe_span(age),
        is_stale=age > STALE_AFTER,
    )
