"""The asking user's own team, for any tool that needs it."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from accounts.team.links import entry_id_in
from accounts.team.state import CorrectedTeam
from accounts.team.sync import client_for_user, public_team
from chat.tools.context import ToolContext
from chat.tools.registry import ToolError
from fpldata.managers.client import ManagerClient
from fpldata.managers.squad import MAX_ENTRY_ID, Team, carried_to, fetch_team

HOW_TO_LINK = (
    "No team is linked. Paste its id or any FPL link that holds it, such as the address of the"
    " Points page: /team 1234567."
)
HOW_TO_TYPE = "type or paste the squad: /team Raya, Gabriel, Saka, …"

EntryId = Annotated[
    int,
    Field(ge=1, le=MAX_ENTRY_ID, description="A team id. Omit it for the user's own team."),
    BeforeValidator(lambda given: (isinstance(given, str) and entry_id_in(given)) or given),
]


def client_for(ctx: ToolContext) -> ManagerClient:
    return client_for_user(ctx.user, ctx.snapshot, ctx.now)


def entry_or_own(ctx: ToolContext, entry_id: int | None) -> int:
    if entry_id := entry_id or ctx.entry_id:
        return entry_id
    raise ToolError(HOW_TO_LINK)


async def own_team(ctx: ToolContext) -> CorrectedTeam:
    """For the next deadline, with corrections applied. Its squad may be partial or empty."""
    return ctx.team_state.corrected(await public_team(ctx.team_state, client_for(ctx)))


async def own_squad(ctx: ToolContext, partial: bool = False) -> Team:
    """For the next deadline, with corrections applied. All 15, unless `partial` is allowed."""
    team = (await own_team(ctx)).team
    require_players(ctx, team, partial)
    return team


async def other_team(ctx: ToolContext, entry_id: int) -> Team:
    """Another manager's, for the next deadline, as far as FPL shows it."""
    team = await fetch_team(client_for(ctx), entry_id)
    if not team.squad.purchase_tenths:
        raise ToolError(f"FPL hides this team's picks until the GW{team.squad.gameweek} deadline.")
    return carried_to(ctx.snapshot, team, ctx.team_state.gameweek)


def require_players(ctx: ToolContext, team: Team, partial: bool) -> None:
    size, whole = len(team.squad.purchase_tenths), ctx.snapshot.rules.squad_size
    if not size and team.entry_id is None:
        raise ToolError(f"{HOW_TO_LINK} Or {HOW_TO_TYPE}")
    if not size:
        deadline = f"the GW{team.squad.gameweek} deadline"
        raise ToolError(f"FPL hides this team's picks until {deadline}. Until then, {HOW_TO_TYPE}")
    if size < whole and not partial:
        raise ToolError(f"Only {size} of the squad's {whole} players are known. Type all {whole}.")


def require_deadline(ctx: ToolContext) -> None:
    if ctx.snapshot.next_gameweek(ctx.now) is None:
        raise ToolError(f"The last deadline of {ctx.snapshot.name} has passed.")
