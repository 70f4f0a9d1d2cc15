"""Slash commands about prices and news."""

import re

from chat.commands.registry import command
from chat.tools.arguments import players_and_clubs
from chat.tools.calls import Call
from chat.tools.context import ToolContext
from chat.tools.news.since import is_a_moment
from chat.tools.registry import Json
from chat.tools.resolve import within_limit

SINCE = re.compile(r"\bsince\b", re.IGNORECASE)


@command("prices", usage="[players or clubs]")
def prices(ctx: ToolContext, text: str) -> list[Call]:
    """Tonight's risers and fallers, and yours among them"""
    return [Call("get_prices", players_and_clubs(ctx, within_limit(text)))]


@command("news", usage="[players, clubs or all] [since when]")
def news(ctx: ToolContext, text: str) -> list[Call]:
    """Flags on your players, and what has changed"""
    who, *when = (part.strip() for part in SINCE.split(within_limit(text), maxsplit=1))
    arguments: Json = {"since": when[0]} if any(when) else {}
    if who.lower() in ("all", "everyone"):
        arguments["everyone"] = True
    elif who and not when and is_a_moment(ctx, who):
        arguments["since"] = who
    else:
        arguments |= players_and_clubs(ctx, who)
    return [Call("get_news", arguments)]
