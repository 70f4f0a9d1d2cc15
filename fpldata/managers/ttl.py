"""How long each kind of page stays true: until the game moves on, and for some seconds at most."""

from datetime import datetime, timedelta
from typing import NamedTuple

from fpldata.managers.cache import KEEP_SECONDS
from fpldata.snapshot import Snapshot

# Around a deadline FPL serves the old gameweek, then nothing, then the new one.
UPDATE_WINDOW = timedelta(hours=2)
BRIEF_SECONDS = 60
SCORING_SECONDS = 600
QUIET_SECONDS = 900


class TTL(NamedTuple):
    version_tag: str  # The state of the game that a page is true for.
    seconds: float


FINAL = TTL("final", KEEP_SECONDS)


class TTLPolicy:
    def __init__(self, snapshot: Snapshot, now: datetime) -> None:
        week = snapshot.current_gameweek(now)
        self.gameweek = week.id if week else 0
        self.updating = updating = week is not None and now - week.deadline < UPDATE_WINDOW
        unscored = week is not None and not week.checked
        fixtures = snapshot.gameweek_fixtures(self.gameweek)
        progress = sum(fixture.over + fixture.confirmed for fixture in fixtures)
        stage = f"{self.gameweek}:{progress}:{week and week.finished + week.checked}"

        # Transfers are published at a deadline and at no other time.
        self.until_deadline = TTL(str(self.gameweek), BRIEF_SECONDS if updating else KEEP_SECONDS)
        # Picks and history take in points and substitutions some time after matches end.
        self.until_scored = TTL(
            stage, BRIEF_SECONDS if updating else SCORING_SECONDS if unscored else KEEP_SECONDS
        )
        # Standings move during matches; names and members can change at any time.
        self.live = TTL(stage, BRIEF_SECONDS if unscored else QUIET_SECONDS)
