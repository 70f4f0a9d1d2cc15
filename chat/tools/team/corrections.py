"""The tools that remember what FPL cannot tell us, and that take it back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from accounts.team.corrections import MinutesAssumption, TeamLink, TransferMade, TypedSquad
from accounts.team.selection import money_statements
from accounts.team.store import CorrectionStore
from accounts.team.sync import public_team
from chat.tools.arguments import Names
from chat.tools.context import ToolContext
from chat.tools.registry import ToolError, ToolResult, tool
from chat.tools.resolve import Name, player_named, resolve_player, resolve_purchases
from chat.tools.team.correcting import PendingCorrections
from chat.tools.team.squad import SquadText, get_squad
from chat.tools.team.squad_facts import Money, Noted, SquadFacts, money_of, noted
from chat.tools.team.transfers import PlayerPrice
from chat.tools.user_team import own_team, require_deadline
from fpldata.game import Chip

MAX_CORRECTIONS = 200  # Standing, in one gameweek.

Ids = Annotated[Sequence[Annotated[int, Field(ge=1, lt=2**63)]], Field(max_length=MAX_CORRECTIONS)]


class PlayerMinutes(ToolResult):
    name: Name
    minutes: Annotated[int, Field(ge=0, le=90, description="Out 0, benched 15, starts 85.")]


class Saved(ToolResult):
    saved: list[Noted]
    holds: str
    notes: list[str] | None
    now: Money | None
    squad: SquadFacts | None


class Undone(ToolResult):
    undone: list[Noted] | None
    restored: list[Noted] | None
    note: str = "Only our notes changed. A transfer confirmed on FPL cannot be undone."
    now: Money | None


@tool(card="corrections", activity="Noting that", writes=True)
async def correct_squad(
    ctx: ToolContext,
    sold: Names = (),
    bought: Names = (),
    prices: Annotated[
        Sequence[PlayerPrice], Field(max_length=30, description="Paid or received, if stated.")
    ] = (),
    bank: Annotated[float | None, Field(ge=0, le=100, description="Now, in millions.")] = None,
    free_transfers: Annotated[int | None, Field(ge=0, le=15, description="Left now.")] = None,
    chip: Chip | None = None,
    chip_gameweek: Annotated[int | None, Field(ge=1, le=60, description="If past.")] = None,
    minutes: Annotated[Sequence[PlayerMinutes], Field(max_length=30)] = (),
    squad: Annotated[SquadText | None, Field(description="Their squad, as they typed it.")] = None,
) -> Saved:
    """Remember what the user states and FPL hides until the deadline: transfers already made,
    bank, free transfers, a chip played, their squad, or minutes to assume for any player.
    Not for ideas. It changes nothing on FPL."""
    require_deadline(ctx)
    require_room(ctx)
    about_squad = any(
        (sold, bought, prices, chip, squad, bank is not None, free_transfers is not None)
    )
    draft = await start_draft(ctx, sold, bool(squad), about_squad)
    if chip:
        draft.play(chip, chip_gameweek)
    if squad:
        draft.type_in(squad)
    note_transfers(ctx, draft, sold, bought, prices)
    draft.say(*money_statements(ctx.snapshot, bank, free_transfers))
    if sold:
        draft.balance(len(sold))
    draft.say(
        *(MinutesAssumption(player_named(ctx, each.name).id, each.minutes) for each in minutes)
    )
    if not draft.said:
        raise ToolError("There is nothing to save. Give what the user stated.")
    saved = await writer_for(ctx).record(ctx.team_state.linked, list(draft.said.values()))
    await ctx.reload()
    until = f"until the GW{ctx.team_state.gameweek} deadline"
    return Saved(
        saved=noted(ctx.snapshot, saved),
        holds=f"In every chat, {'until changed' if about_squad and not ctx.entry_id else until}.",
        notes=draft.notes or None,
        now=await money_now(ctx) if about_squad and not squad else None,
        squad=await get_squad(ctx) if squad else None,
    )


async def start_draft(
    ctx: ToolContext, sold: Sequence[str], typed: bool, about_squad: bool
) -> PendingCorrections:
    """From the team as it would be had no earlier try at this turn saved the same things."""
    team_state = ctx.team_state
    public = await public_team(team_state) if about_squad else team_state.stored
    turn = [c for c in team_state.corrections if c.turn_id == ctx.turn_id]
    made = {c.statement.sold_id: c for c in turn if isinstance(c.statement, TransferMade)}
    owned = {*team_state.apply_corrections(public).team.squad.purchase_tenths, *made}
    sold_ids = {resolve_player(ctx, name, among=owned).id for name in sold}
    repeated = [correction for player_id, correction in made.items() if player_id in sold_ids]
    repeated += [c for c in turn if typed and isinstance(c.statement, TypedSquad)]
    rest = [correction for correction in team_state.corrections if correction not in repeated]
    return PendingCorrections(
        ctx, replace(team_state, corrections=rest).apply_corrections(public).team
    )


def note_transfers(
    ctx: ToolContext,
    draft: PendingCorrections,
    sold_names: Sequence[str],
    bought_names: Sequence[str],
    prices: Sequence[PlayerPrice],
) -> None:
    owned = draft.team.squad.purchase_tenths.keys()
    sold = [resolve_player(ctx, name, among=owned) for name in sold_names]
    bought = resolve_purchases(ctx, bought_names, sold)
    involved = {*owned, *(player.id for player in bought)}
    stated = {
        resolve_player(ctx, each.name, among=involved): round(each.price * 10) for each in prices
    }
    if sold or bought:
        draft.transfer(sold, bought, {player.id: tenths for player, tenths in stated.items()})
    for player, tenths in stated.items():
        if player not in (*sold, *bought):
            draft.paid(player, tenths)


@tool(card="undone", activity="Taking that back", writes=True)
async def undo_corrections(
    ctx: ToolContext,
    ids: Annotated[Ids, Field(description="Omit for the latest.")] = (),
    restore: Annotated[bool, Field(description="Bring undone ones back.")] = False,
) -> Undone:
    """Take back corrections, or a linking or unlinking of the user's team."""
    if restore and not ids:
        raise ToolError("Give the ids of the corrections to bring back.")
    writer = writer_for(ctx)
    changed = await (writer.redo(ids) if restore else writer.undo(ids))
    if not changed:
        gone = "That is already undone, or is not one of this season's corrections."
        raise ToolError(gone if ids else "Nothing was saved since the last deadline.")
    await ctx.reload()
    notes = noted(ctx.snapshot, changed)
    about_squad = any(not isinstance(c.statement, TeamLink | MinutesAssumption) for c in changed)
    return Undone(
        undone=None if restore else notes,
        restored=notes if restore else None,
        now=await money_now(ctx) if about_squad and ctx.squad_ready else None,
    )


async def money_now(ctx: ToolContext) -> Money | None:
    """With no players known, the bank would be the whole budget, which helps nobody."""
    squad = (await own_team(ctx)).team.squad
    return money_of(squad) if squad.purchase_tenths else None


def writer_for(ctx: ToolContext) -> CorrectionStore:
    return CorrectionStore(ctx.user, ctx.snapshot, ctx.now, ctx.turn_id)


def require_room(ctx: ToolContext) -> None:
    standing = sum(c.gameweek == ctx.team_state.gameweek for c in ctx.team_state.corrections)
    if standing >= MAX_CORRECTIONS:
        raise ToolError(f"That is over {MAX_CORRECTIONS} corrections in a gameweek. Undo some.")
