"""A squad for the next deadline: the user's own, another manager's, or one that is typed."""

from typing import Annotated

from pydantic import Field

from accounts.team.corrections import Bank, CorrectionData, FreeTransfers
from accounts.team.selection import Selection, as_statement, read_selection
from accounts.team.state import TeamState
from accounts.team.typed import MAX_SQUAD_LENGTH
from accounts.team.words import TooManyWordsError
from chat.tools.context import ToolContext
from chat.tools.registry import ToolError, tool
from chat.tools.resolve import player_named
from chat.tools.team.squad_facts import SquadFacts, squad_facts
from chat.tools.user_team import EntryId, other_team, own_team, require_players
from fpldata.managers.squad import Team

MAX_UNPLACED = 6

SquadText = Annotated[str, Field(min_length=1, max_length=MAX_SQUAD_LENGTH)]


@tool(card="squad", activity="Looking at the squad")
async def get_squad(
    ctx: ToolContext,
    entry: EntryId | None = None,
    typed: Annotated[
        SquadText | None, Field(description="A squad as the user typed it, to read, not to save.")
    ] = None,
) -> SquadFacts:
    """A squad for the next deadline: players with selling prices, flags and expected points;
    bank, free transfers, chips left; who has a confirmed blank or double ahead."""
    if typed and entry:
        raise ToolError("Give a team id or a typed squad, not both.")
    if typed:
        selection = selected(ctx, typed)
        return squad_facts(ctx, team_of(ctx, selection), warnings=unplaced(ctx, selection))
    if entry is None or entry == ctx.entry_id:
        return await own_facts(ctx)
    return squad_facts(ctx, await other_team(ctx, entry))


async def own_facts(ctx: ToolContext) -> SquadFacts:
    own = await own_team(ctx)
    require_players(ctx, own.team, partial=True)
    return squad_facts(ctx, own.team, own.corrections + ctx.team_state.assumptions)


def selected(ctx: ToolContext, text: str) -> Selection:
    try:
        selection = read_selection(ctx.snapshot, text, ctx.owned_ids)
    except TooManyWordsError as reason:
        raise ToolError(str(reason)) from reason
    if not selection.players:
        raise ToolError(" ".join(["No player's name was found.", *unplaced(ctx, selection)]))
    return selection


def unplaced(ctx: ToolContext, selection: Selection) -> list[str]:
    reasons = []
    for name in selection.unplaced[:MAX_UNPLACED]:
        try:
            player_named(ctx, name)
        except ToolError as reason:
            reasons.append(str(reason))
    return reasons


def team_of(ctx: ToolContext, selection: Selection) -> Team:
    """A typed squad by itself, which owes nothing to the user's own."""
    team = TeamState(ctx.snapshot, ctx.team_state.gameweek).corrected(None).team
    said = as_statement(ctx.snapshot, team, selection)
    for statement in (said, *money_statements(ctx, selection.bank, selection.free_transfers)):
        team = statement.applied_to(team) or team
    return team


def money_statements(
    ctx: ToolContext, bank: float | None, free_transfers: int | None
) -> list[CorrectionData]:
    if (free_transfers or 0) > (most := ctx.snapshot.rules.max_free_transfers):
        raise ToolError(f"Nobody can have more than {most} free transfers.")
    said: list[CorrectionData] = [] if bank is None else [Bank(round(bank * 10))]
    return said if free_transfers is None else [*said, FreeTransfers(free_transfers)]
