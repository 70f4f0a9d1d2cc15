"""Slash commands about points, matches and rank."""

import re

from accounts.team.links import NOT_A_LINK, entry_id_in
from chat.commands.registry import command
from chat.tools.arguments import players_and_clubs
from chat.tools.calls import Call
from chat.tools.context import ToolContext
from chat.tools.live.weeks import take_gameweek
from chat.tools.registry import ToolError
from chat.tools.resolve import within_limit

MATCH_WORDS = re.compile(r"\b(?:all|matches|scores|bonus|bps)\b", re.IGNORECASE)


@command("live", usage="[GW] [matches, players, clubs or a team id]")
def live(ctx: ToolContext, text: str) -> list[Call]:
    """Your points this gameweek, updating as they are scored"""
    is_gameweek = within_limit(text).isdecimal() and int(text) in ctx.snapshot.gameweeks
    week, rest = take_gameweek(f"GW{text}" if is_gameweek else text)
    if entry_id := entry_id_in(rest):
        return [Call("get_points", week | {"entry": entry_id})]
    if ctx.entry_id and not rest:
        return [Call("get_points", week)]
    return [Call("get_live", week | players_and_clubs(ctx, MATCH_WORDS.sub(" ", rest)))]


@command("rank", usage="[team id]")
def rank(ctx: ToolContext, text: str) -> list[Call]:
    """Your overall rank through the season"""
    if not text:
        return [Call("get_rank_history")]
    if entry_id := entry_id_in(text):
        return [Call("get_rank_history", {"entry": entry_id})]
    raise ToolError(NOT_A_LINK)
