"""Slash commands about mini-leagues."""

import re

from chat.commands.registry import command
from chat.tools.calls import Call
from chat.tools.context import ToolContext
from chat.tools.leagues.lookup import HEAD_TO_HEAD
from chat.tools.live.weeks import take_gameweek
from chat.tools.resolve import within_limit

FROM_PLACE = re.compile(r"\bfrom\s*(\d{1,4})$", re.IGNORECASE)


@command("league", usage="[name or id] [GW]")
def league(ctx: ToolContext, text: str) -> list[Call]:
    """A mini-league's live table, with captains and chips"""
    arguments, rest = take_gameweek(within_limit(text))
    if start := FROM_PLACE.search(rest):
        arguments["from_place"] = int(start[1])
    if name := FROM_PLACE.sub("", rest).strip():
        arguments["league"] = name
    return [Call("get_league", arguments)]


@command("rival", usage="[name, team id or h2h]")
def rival(ctx: ToolContext, text: str) -> list[Call]:
    """What a rival has that you have not"""
    if HEAD_TO_HEAD.fullmatch(text):
        return [Call("get_rival", {"league": text})]
    return [Call("get_rival", {"manager": within_limit(text)} if text else {})]
