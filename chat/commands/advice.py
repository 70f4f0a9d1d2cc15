"""Advice by slash command. The cards stand by themselves, and a model adds a verdict."""

import re

from accounts.team.links import entry_id_in
from accounts.team.typed import MAX_SQUAD_LENGTH
from chat.commands.registry import command
from chat.tools.advice.captains import MAX_NAMES
from chat.tools.calls import Call
from chat.tools.context import ToolContext
from chat.tools.registry import Json, ToolError
from chat.tools.resolve import typed_names
from fpldata.names import find_position

MAX_TEXT_LENGTH = 400
GAMEWEEK = re.compile(r"(?:\b(?:gw|game ?week|week) ?|^)(\d{1,2})\b", re.IGNORECASE)
NUMBER = r"(\d{1,3}(?:[.,]\d{1,2})?)"
FILTERS = {
    "max_owned_pct": rf"{NUMBER} ?(?:%|percent|pc\b)",
    "gameweeks": r"\bnext ?(\d{1,2})\b|\b(\d{1,2}) ?(?:gws?|(?:game ?)?weeks?)\b",
    "max_price": rf"£?{NUMBER} ?(?:m\b|million\b)?",
}
FILLER = re.compile(
    r"under|below|max|less|than|up|to|or|and|at|most|owned|ownership|gws?|weeks?|for|the"
)


@command(
    "captain_analysis",
    usage="[players]",
    brief="Name the captain and the vice, the gap between them, and the main risk.",
)
def captain_analysis(ctx: ToolContext, text: str) -> list[Call]:
    """Who to captain, and why"""
    gameweek, text = take_gameweek(bounded(text, MAX_TEXT_LENGTH))
    names = typed_names(ctx, text)
    if len(names) > MAX_NAMES:
        raise ToolError(f"Name up to {MAX_NAMES} players.")
    return [Call("rank_captains", gameweek | ({"names": names} if names else {}))]


@command("lineup", usage="[gameweek or squad]")
def lineup(ctx: ToolContext, text: str) -> list[Call]:
    """Your best eleven, armband and bench order"""
    gameweek, text = take_gameweek(bounded(text, MAX_SQUAD_LENGTH))
    return [Call("pick_lineup", gameweek | ({"typed": text} if text else {}))]


@command(
    "analyze_team",
    usage="[id or squad]",
    brief="Rate the team against the template. Give its two weakest spots and one move.",
)
def analyze_team(ctx: ToolContext, text: str) -> list[Call]:
    """Your team against the template, and its weak spots"""
    if entry_id := entry_id_in(text):
        return [Call("analyze_team", {"entry": entry_id})]
    return [Call("analyze_team", {"typed": bounded(text, MAX_SQUAD_LENGTH)} if text else {})]


@command(
    "find_differentials",
    usage="[position] [5%] [£7m]",
    brief="Pick the best two or three differentials, each with a reason and a risk.",
)
def find_differentials(ctx: ToolContext, text: str) -> list[Call]:
    """Good players whom few managers own"""
    text, arguments = bounded(text, MAX_TEXT_LENGTH).lower(), Json()
    for name, pattern in FILTERS.items():
        if found := re.search(pattern, text):
            arguments[name] = float(found[found.lastindex or 0].replace(",", "."))
            text = text.replace(found[0], " ", 1)
    for word in re.findall(r"\w+", text):
        if position := find_position(word):
            arguments["position"] = position.value
        elif not FILLER.fullmatch(word):
            raise ToolError(f"“{word[:30]}” is no filter. Try /find_differentials mids 5% £7m.")
    return [Call("find_differentials", arguments)]


@command(
    "gameweek_review",
    usage="[gameweek]",
    brief="Say how the gameweek went, what was luck and what was the decision, and one lesson.",
)
def gameweek_review(ctx: ToolContext, text: str) -> list[Call]:
    """What was luck, and what was the decision"""
    gameweek, rest = take_gameweek(bounded(text, MAX_TEXT_LENGTH))
    if rest:
        raise ToolError("Give a gameweek, such as /gameweek_review 12, or nothing for the latest.")
    return [Call("review_gameweek", gameweek)]


def bounded(text: str, most: int) -> str:
    if len(text) > most:
        raise ToolError(f"This command takes up to {most:,} characters.")
    return text


def take_gameweek(text: str) -> tuple[Json, str]:
    """As an argument, and the rest of the text."""
    found = GAMEWEEK.search(text)
    # A number that only starts the text could be a formation, a price or a list's first.
    if not found or (found[0].isdigit() and found[0] != text):
        return {}, text
    return {"gameweek": int(found[1])}, text.replace(found[0], "", 1).strip(" ,.?")
