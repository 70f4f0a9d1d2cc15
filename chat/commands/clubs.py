"""Slash commands about clubs, fixtures and the deadline."""

from chat.commands.registry import command
from chat.commands.text import CommandText, given
from chat.tools.calls import Call
from chat.tools.clubs.fixtures import MAX_GAMEWEEKS
from fpldata.parsing.gameweeks import THIS_WEEK, WEEK, take_past_length

TEAM_BRIEFING = (
    "Write a briefing on this club from the look-up alone, under exactly these five headings, each"
    " a level-3 Markdown heading with one to three sentences: Position and Record, Form, Fixtures,"
    " Key Players, Bottom Line. The bottom line says whom to buy, hold or avoid in FPL."
)


@command(topic=r"premier|prem|league|table|standings|full|form")
def table(text: CommandText) -> list[Call]:
    """The league table, with form and xG"""
    return [Call("get_teams", given(last_matches=take_past_length(text)))]


@command(example="GW12", topic=r"next|deadline|time")
def deadline(text: CommandText) -> list[Call]:
    """The next deadline and its matches"""
    return [Call("get_gameweek", given(gameweek=text.gameweek()))]


@command(
    "[clubs] [how many] [from GW]",
    "Arsenal 6 from GW20",
    topic=r"next|upcoming|fixtures?|games?|matches|run|best|easiest|all|every(?:one)?|teams|clubs",
)
def fixtures(text: CommandText) -> list[Call]:
    """A club's coming matches, or everyone's, easiest first"""
    span = text.span(bare=True)
    first, count = span.first, span.count_from(text.coming)
    if not first and not count and text.take(rf"{THIS_WEEK}|next {WEEK}"):
        count = 1
    first = first or text.gameweek(least=max(text.coming, MAX_GAMEWEEKS + 1))
    count = text.number() if count is None else count
    return [Call("get_fixtures", given(clubs=text.clubs(), from_gameweek=first, gameweeks=count))]


@command("<club>", "Arsenal", topic=r"brief(?:ing)?|doing|team", brief=TEAM_BRIEFING)
def team_briefing(text: CommandText) -> list[Call]:
    """A written briefing on a club"""
    clubs = text.clubs()
    text.require(len(clubs) == 1, "Name one club.")
    return [Call("get_teams", {"names": clubs})]
