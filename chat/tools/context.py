"""What a tool may know without being told: who asks, when, and one version of the data."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from uuid import UUID, uuid4
from zoneinfo import ZoneInfo

from accounts.models import User
from accounts.team.state import TeamState, load_team_state
from fpldata.clock import game_now
from fpldata.connections import db_sync_to_async
from fpldata.forecast.expected import Forecast
from fpldata.snapshot import Snapshot


@dataclass
class ToolContext:
    snapshot: Snapshot
    user: User
    now: datetime = field(default_factory=game_now)
    # The same for a question and all its retries, so that a tool which writes does so once.
    turn_id: UUID = field(default_factory=uuid4)
    # The user's players as far as we know them without asking FPL.
    owned_ids: frozenset[int] = frozenset()
    # The user's own view of minutes a match, by player id, until the next deadline.
    minutes_overrides: dict[int, float] = field(default_factory=dict)
    team_state: TeamState = field(init=False)

    def __post_init__(self) -> None:
        self.team_state = TeamState(self.snapshot, self.snapshot.next_gameweek_id(self.now))

    @property
    def time_zone(self) -> ZoneInfo:
        return ZoneInfo(self.user.time_zone)

    @property
    def entry_id(self) -> int | None:
        """The linked team's."""
        return self.team_state.linked.entry_id if self.team_state.linked else None

    @property
    def squad_ready(self) -> bool:
        """Whether the user has a squad that can be had without waiting for FPL."""
        return self.team_state.is_current and bool(self.team_state.owned_ids)

    @cached_property
    def forecast(self) -> Forecast:
        return Forecast(self.snapshot, self.now, self.minutes_overrides)

    async def reload(self) -> None:
        """Called after a write too, so that the turn's later tools see it."""
        self.adopt(await db_sync_to_async(load_team_state)(self.user, self.snapshot, self.now))

    def adopt(self, team_state: TeamState) -> None:
        self.team_state = team_state
        self.owned_ids = self.team_state.owned_ids
        self.minutes_overrides = self.team_state.minutes
        vars(self).pop("forecast", None)


async def load_context(snapshot: Snapshot, user: User, turn_id: UUID | None = None) -> ToolContext:
    ctx = ToolContext(snapshot, user, turn_id=turn_id or uuid4())
    await ctx.reload()
    return ctx
