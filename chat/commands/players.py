"""Slash commands about players."""

import re

from chat.commands.criteria import WEEKS, criteria_in, with_defaults
from chat.commands.registry import command
from chat.tools.calls import Call
from chat.tools.context import ToolContext
from chat.tools.players.profiles import MAX_IN_FULL
from chat.tools.registry import Json, ToolError
from chat.tools.resolve import quoted, resolve_player, typed_clubs, typed_names, within_limit
from fpldata.names import unique_name

TRANSFER_DEBATE = (
    "The manager is weighing a transfer between these two: out goes the one whom they own, or else"
    " the first. Argue both sides from the look-ups alone, under exactly these five level-3"
    " Markdown headings: Recommendation (one sentence), Confidence (high, medium or low, and why),"
    " Reasoning, Risks, Alternatives (from the ranking). Say so if their positions differ, since"
    " that takes a second transfer."
)
ALTERNATIVES = 6
HORIZON = re.compile(rf"\b(?:(?:over|the)\s+)*next\s*(\d+){WEEKS}", re.IGNORECASE)
BUYER_FIRST = re.compile(r"\b(?:in|buy)\b.*\b(?:out|sell)\b", re.IGNORECASE | re.DOTALL)
FILLER = re.compile(r"\b(?:top|best|most|players?|by|in|at|for|from|the|of|only)\b")


@command("player", usage="<name>")
def player(ctx: ToolContext, text: str) -> list[Call]:
    """A player's price, form, news and fixtures"""
    horizon, text = take_horizon(text)
    if not (names := typed_names(ctx, text)):
        raise ToolError(f"Name a player: /player {examples(ctx, 1)}.")
    return [Call("get_players", {"names": names} | horizon)]


@command("compare", usage="<name> <name>")
def compare(ctx: ToolContext, text: str) -> list[Call]:
    """Two to four players side by side"""
    horizon, text = take_horizon(text)
    names = typed_names(ctx, text)
    if not 2 <= len(names) <= MAX_IN_FULL:
        raise ToolError(f"Name two to four players: /compare {examples(ctx, 2)}.")
    return [Call("get_players", {"names": names} | horizon)]


@command("top", usage="[position] [measure] [under 6.0] [last 5]")
def top(ctx: ToolContext, text: str) -> list[Call]:
    """The best players by expected points, or any measure"""
    criteria = criteria_in(within_limit(text))
    rest = FILLER.sub(" ", criteria.rest)
    try:
        clubs = [club.name for club in typed_clubs(ctx, rest)]
    except ToolError:
        raise ToolError(
            f"{quoted(rest)} is not a position, a measure or one club in this season's league."
            " Try /top mids under 7.5, /top xgi per 90 last 5 or /top defenders defcon."
        ) from None
    return [
        Call(
            "rank_players", with_defaults(criteria.arguments) | ({"clubs": clubs} if clubs else {})
        )
    ]


@command("transfer_debate", usage="<sell> <buy>", brief=TRANSFER_DEBATE)
def transfer_debate(ctx: ToolContext, text: str) -> list[Call]:
    """The case for and against a transfer"""
    horizon, text = take_horizon(text)
    names = typed_names(ctx, text)[:: -1 if BUYER_FIRST.search(text) else 1]
    players = [resolve_player(ctx, name) for name in names[:3]]
    if len(names) != 2 or len(set(players)) != 2:
        raise ToolError(f"Name two different players: /transfer_debate {examples(ctx, 2)}.")
    calls = [Call("get_players", {"names": names} | horizon)]
    sold, bought = sorted(players, key=lambda player: player.id not in ctx.owned_ids)
    sell, buy = (unique_name(ctx.snapshot, player) for player in (sold, bought))
    if ctx.squad_ready and sold.id in ctx.owned_ids and bought.id not in ctx.owned_ids:
        calls.append(Call("check_transfers", {"sell": [sell], "buy": [buy]}))
    return [*calls, Call("rank_players", {"replacing": sell, "limit": ALTERNATIVES})]


def take_horizon(text: str) -> tuple[Json, str]:
    """As an argument, and the rest of the text."""
    found = HORIZON.search(within_limit(text))
    return ({"gameweeks": int(found[1])}, HORIZON.sub(",", text)) if found else ({}, text)


def examples(ctx: ToolContext, count: int) -> str:
    dearest = sorted(ctx.snapshot.players.values(), key=lambda player: -player.price_tenths)
    return ", ".join(player.name for player in dearest[:count])
