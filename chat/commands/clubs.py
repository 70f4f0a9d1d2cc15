"""Slash commands about clubs, fixtures and the deadline."""

import re

from chat.commands.criteria import WEEKS
from chat.commands.registry import command
from chat.tools.calls import Call
from chat.tools.clubs.fixtures import MAX_GAMEWEEKS
from chat.tools.context import ToolContext
from chat.tools.registry import Json, ToolError
from chat.tools.resolve import typed_clubs, within_limit

TEAM_BRIEFING = (
    "Write a briefing on this club from the look-up alone, under exactly these five headings, each"
    " a level-3 Markdown heading with one to three sentences: Position and Record, Form, Fixtures,"
    " Key Players, Bottom Line. The bottom line says whom to buy, hold or avoid in FPL."
)
START = re.compile(r"\b(?:from\s*(?:gw|gameweek)?|gw|gameweek)\s*(\d+)\b", re.IGNORECASE)
RANGE = re.compile(
    r"\b(?:from ?)?(?:gws?|gameweeks?)? ?(\d+) ?(?:[-–]|to) ?(?:gw)?(\d+)\b", re.IGNORECASE
)
COUNT = re.compile(rf"\b(?:next\s*)?(\d+){WEEKS}\b|\bnext\b", re.IGNORECASE)


@command("table")
def table(ctx: ToolContext, text: str) -> list[Call]:
    """The league table, with form and xG"""
    return [Call("get_teams")]


@command("deadline")
def deadline(ctx: ToolContext, text: str) -> list[Call]:
    """The next deadline and its matches"""
    number = re.search(r"\d+", within_limit(text))
    return [Call("get_gameweek", {"gameweek": int(number[0])} if number else {})]


@command("fixtures", usage="[clubs] [how many] [from GW]")
def fixtures(ctx: ToolContext, text: str) -> list[Call]:
    """A club's coming matches, or everyone's, easiest first"""
    arguments: Json = {}
    text = RANGE.sub(as_start_and_count, " ".join(within_limit(text).split()))
    if start := START.search(text):
        arguments["from_gameweek"] = int(start[1])
    rest = START.sub(" ", text)
    if counts := [int(count) for count in COUNT.findall(rest) if count]:
        if not 1 <= counts[0] <= MAX_GAMEWEEKS:
            raise ToolError(f"Ask for 1 to {MAX_GAMEWEEKS} gameweeks: /fixtures 6 from GW20.")
        arguments["gameweeks"] = counts[0]
    if clubs := typed_clubs(ctx, COUNT.sub(" ", rest)):
        arguments["clubs"] = [club.name for club in clubs]
    return [Call("get_fixtures", arguments)]


def as_start_and_count(weeks: re.Match[str]) -> str:
    first, last = sorted(map(int, weeks.groups()))
    return f" from {first}, {last - first + 1} "


@command("team_briefing", usage="<club>", brief=TEAM_BRIEFING)
def team_briefing(ctx: ToolContext, text: str) -> list[Call]:
    """A written briefing on a club"""
    clubs = typed_clubs(ctx, within_limit(text))
    if len(clubs) != 1:
        example = next(iter(ctx.snapshot.clubs.values())).name
        raise ToolError(f"Name one club: /team_briefing {example}.")
    return [Call("get_teams", {"names": [clubs[0].name]})]
