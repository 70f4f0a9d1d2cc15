"""What a tool may know without being told: who asks, when, and one version of the data."""

from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID, uuid4
from zoneinfo import ZoneInfo

from accounts.models import User
from fpldata.clock import game_now
from fpldata.snapshot import Snapshot


@dataclass(frozen=True)
class ToolContext:
    snapshot: Snapshot
    user: User
    now: datetime = field(default_factory=game_now)
    # The same for a question and all its retries, so that a tool which writes does so once.
    turn_id: UUID = field(default_factory=uuid4)
    # The user's players as far as we know them without asking FPL.
    owned_ids: frozenset[int] = frozenset()

    @property
    def time_zone(self) -> ZoneInfo:
        return ZoneInfo(self.user.time_zone)


async def load_context(snapshot: Snapshot, user: User, turn_id: UUID | None = None) -> ToolContext:
    return ToolContext(snapshot, user, turn_id=turn_id or uuid4())
