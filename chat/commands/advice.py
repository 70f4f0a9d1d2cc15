"""Advice by slash command. The cards stand by themselves, and a model adds a verdict."""

from chat.commands.criteria import take_filters, with_defaults
from chat.commands.registry import command
from chat.commands.text import CommandText, given, to_millions
from chat.tools.calls import Call
from fpldata.parsing.money import parse_tenths
from fpldata.parsing.squads import MAX_SQUAD_LENGTH

SHORTEST_SQUAD = 40  # In characters. The words in a squad are for its own reader.
AFTER_PLAN = (
    r"(?:after|following|with) (?:(?:the|my|that|this|those|these|your) )?"
    r"(?:(?:planned|suggested) )?(?:plan|moves?|transfers?)"
)


def take_after_plan(text: CommandText) -> bool | None:
    return bool(text.take(AFTER_PLAN)) or None


@command(
    "[players]",
    "Haaland or Saka, GW12",
    topic=r"(?:vice[ -])?cap(?:tain(?:cy|s)?)?|armband|best|picks?|options|between",
    brief="Name the captain and the vice, the gap between them, and the main risk.",
)
def captain_analysis(text: CommandText) -> list[Call]:
    """Who to captain, and why"""
    after_plan = take_after_plan(text)
    arguments = given(gameweek=text.gameweek(), names=text.players(), after_plan=after_plan)
    return [Call("rank_captains", arguments)]


@command(
    "[gameweek or squad]",
    "GW12",
    topic=r"best|team|xi|eleven|line[ -]?up|start(?:ing)?|bench(?: order| boost)?|pick",
    max_length=MAX_SQUAD_LENGTH,
)
def lineup(text: CommandText) -> list[Call]:
    """Your best eleven, armband and bench order"""
    after_plan = take_after_plan(text)
    gameweek = None if "{" in text.typed else text.gameweek()  # FPL's JSON is passed on whole.
    arguments = given(gameweek=gameweek, typed=text.free_text(), after_plan=after_plan)
    return [Call("pick_lineup", arguments)]


@command(
    "[id or squad]",
    "1234567",
    topic=r"rate|rmt|team|squad",
    brief="Rate the team against the template. Give its two weakest spots and one move.",
    max_length=MAX_SQUAD_LENGTH,
)
def analyze_team(text: CommandText) -> list[Call]:
    """Your team against the template, and its weak spots"""
    weeks = text.horizon() if len(text.typed) < SHORTEST_SQUAD else None
    return [
        Call("analyze_team", given(gameweeks=weeks, entry=text.entry_id(), typed=text.free_text()))
    ]


@command(
    "[position] [5%] [£7m]",
    "mids 5% £7m",
    topic=r"diff(?:erential)?s?|punts?|best|top|good|low|own(?:ed|ership)|only",
    brief="Pick the best two or three differentials, each with a reason and a risk.",
)
def find_differentials(text: CommandText) -> list[Call]:
    """Good players whom few managers own"""
    weeks, filters = text.horizon(), take_filters(text)
    if "max_price" not in filters and (price := text.take(r"\d\d?")):
        filters["max_price"] = to_millions(parse_tenths(price[0]))
    text.require(not filters.keys() & {"min_price", "min_owned_pct"}, "It takes only upper limits.")
    positions = filters.pop("position", None)
    return [
        Call("find_differentials", with_defaults(filters | given(position=each, gameweeks=weeks)))
        for each in (positions if isinstance(positions, list) else [positions])
    ]


@command(
    "[gameweek]",
    "GW12",
    topic=r"review|latest|go|team",
    brief="Say how the gameweek went, what was luck and what was the decision, and one lesson.",
)
def gameweek_review(text: CommandText) -> list[Call]:
    """What was luck, and what was the decision"""
    return [Call("review_gameweek", given(gameweek=text.past_gameweek(), entry=text.entry_id()))]
