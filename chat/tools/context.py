"""What a tool may know without being told: who asks, when, and one version of the data."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID, uuid4
from zoneinfo import ZoneInfo

from accounts.models import User
from accounts.team.recent import fetch_team_state
from accounts.team.state import TeamState, load_team_state
from chat.tools.registry import Json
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
    # A slow tool calls it with its own name and the share of its work that is done.
    report_progress: Callable[[str, float], None] = lambda tool, progress: None
    team_state: TeamState = field(init=False)
    # Of this turn's calls that have a card. The run stores them only when it ends.
    shown_results: list[Json] = field(default_factory=list)
    # The same for the chat's earlier turns, newest first. It queries the database.
    load_earlier_results: Callable[[], Iterable[Json]] = tuple

    def __post_init__(self) -> None:
        self.team_state = TeamState(self.user, self.snapshot, self.now)

    @property
    def time_zone(self) -> ZoneInfo:
        return ZoneInfo(self.user.time_zone)

    @property
    def entry_id(self) -> int | None:
        return self.team_state.entry_id

    @property
    def owned_ids(self) -> frozenset[int]:
        return self.team_state.owned_ids

    @property
    def squad_ready(self) -> bool:
        return self.team_state.squad_ready

    @property
    def forecast(self) -> Forecast:
        return self.team_state.forecast

    def load(self) -> None:
        self.use_team_state(load_team_state(self.user, self.snapshot, self.now))

    def use_team_state(self, state: TeamState) -> None:
        """From here on, `snapshot` has any postponed matches where the user placed them."""
        self.team_state, self.snapshot = state, state.snapshot

    async def reload(self) -> None:
        """Called after a write too, so that the turn's later tools see it."""
        await db_sync_to_async(self.load)()


async def load_context(snapshot: Snapshot, user: User, turn_id: UUID | None = None) -> ToolContext:
    ctx = ToolContext(snapshot, user, turn_id=turn_id or uuid4())
    ctx.use_team_state(await fetch_team_state(user, snapshot, ctx.now))
    return ctx
