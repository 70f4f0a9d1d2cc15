"""The user's team by slash command, with no model."""

import re

from accounts.team.links import NOT_A_LINK
from chat.commands.registry import command
from chat.commands.text import CommandText, given, to_millions
from chat.tools.calls import Call
from chat.tools.registry import Json, ToolError
from fpldata.game import Chip
from fpldata.names import find_club
from fpldata.parsing.cursor import ParseError
from fpldata.parsing.limits import HIT, MOVES, SPARE
from fpldata.parsing.money import FREE
from fpldata.parsing.numbers import COUNT
from fpldata.parsing.squads import MAX_SQUAD_LENGTH
from fpldata.parsing.transfers import is_owned

# The tools work out for themselves whether a transfer is free.
COST = (
    rf"(?:(?:for|on|with|took|taking) )?(?:an? )?{HIT}|for free|with {SPARE}"
    rf"|us(?:ed|ing) (?:{SPARE}|{COUNT} ?{FREE})|^(?:made )?{COUNT} {MOVES}(?=:)"
)
INTENTION = r"will|i'll|going|gonna|want|wanna|need|should|would|could|can"


@command("[id, link or squad]", "1234567", topic=r"team|squad", max_length=MAX_SQUAD_LENGTH)
def team(text: CommandText) -> list[Call]:
    """Your squad, money and chips. Add an id or link to link it"""
    if text.take(r"^(?:please )?unlink"):
        return [Call("unlink_team")]
    if entry_id := text.entry_id():
        return [Call("link_team", {"team": entry_id})]
    if not (squad := text.free_text()):
        return [Call("get_squad")]
    if re.fullmatch(r"[\W\d]+", squad) or (" " not in squad and re.search(r"//|\.com", squad)):
        raise ToolError(NOT_A_LINK)
    if len(squad.split()) <= 2 and (club := find_club(text.ctx.snapshot, squad).match):
        raise ToolError(f"/team is your FPL team. For the club, try /team_briefing {club.name}.")
    return [Call("correct_squad", {"squad": squad})]


@command(topic=r"ready|good to go|g2g|deadline")
def ready(text: CommandText) -> list[Call]:
    """Move or roll, captain, bench and flags, on one screen"""
    text.this_gameweek()
    return [Call("get_deadline_card")]


@command("<out> to <in>", "Watkins to Isak, 0.5 ITB", topic=r"worth|possible|legal|if|vs?")
def check(text: CommandText) -> list[Call]:
    """Whether you can make some transfers, and what they gain"""
    arguments = take_transfers(text, "sell", "buy")
    text.require(arguments.keys() & {"sell", "buy"}, "Name the transfers.")
    text.require("chip_gameweek" not in arguments, "It checks only the coming gameweek.")
    return [Call("check_transfers", arguments)]


@command(
    "<out> to <in>, 1 FT, 0.5 ITB",
    "Watkins to Isak, 1 FT, 0.5 ITB",
    topic=r"today|yesterday|earlier|last night|this morning|only|still|actually",
)
def did(text: CommandText) -> list[Call]:
    """Note transfers, money or a chip that FPL does not show yet"""
    arguments = take_transfers(text, "sold", "bought")
    if found := text.peek(INTENTION):
        raise ParseError(f"“{text.as_typed(found)}” is a plan, and this notes what is done.")
    text.require(arguments, "Say what you did. Nothing was saved.")
    return [Call("correct_squad", arguments)]


def take_transfers(text: CommandText, out: str, into: str) -> Json:
    """As arguments, with the two sides under those names."""
    played = [mention for mention in text.chips() if mention.played]
    text.take_all(COST)
    arguments = text.money()
    text.this_gameweek()
    moves = text.moves()
    text.require(len(played) < 2, "Name one chip at a time.")
    text.require(not moves.avoided, "Name only the transfers that are made.")
    text.notes += [f"keep {name}" for name in moves.kept]
    if [each.chip for each in played] == [Chip.TRIPLE_CAPTAIN] and len(moves.unsaid) == 1:
        text.notes.append(f"on {moves.unsaid.pop()}")
    if not (moves.sold or moves.bought) and moves.unsaid == list(moves.prices_tenths)[:1]:
        moves.unsaid.clear()  # "Paid 14.1 for Haaland" is no transfer.
    for name in moves.unsaid:
        owned = is_owned(text.ctx.snapshot, name, text.ctx.owned_ids)
        (moves.sold if owned else moves.bought).append(name)
    for chip, _, week in played:
        arguments |= given(chip=chip, chip_gameweek=None if week == text.coming else week)
    prices = [{"name": n, "price": to_millions(p)} for n, p in moves.prices_tenths.items()]
    return given(**{out: moves.sold, into: moves.bought}, prices=prices) | arguments


@command(example="12", topic=r"(?:last|latest)(?: one| thing| change)?$|numbers?|notes?")
def undo(text: CommandText) -> list[Call]:
    """Take back the last thing that you told me about your team"""
    return [Call("undo_corrections", given(ids=take_ids(text)))]


@command("<number>", "12", topic=r"numbers?|notes?")
def redo(text: CommandText) -> list[Call]:
    """Bring back something that you undid"""
    return [Call("undo_corrections", {"ids": take_ids(text), "restore": True})]


def take_ids(text: CommandText) -> list[int]:
    """Not the 2 of "last 2", nor the ends of a range."""
    return [int(found[0]) for found in text.take_all(r"(?<!last )(?<!-)[0-9]{1,18}(?!-)")]
