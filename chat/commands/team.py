"""The user's team by slash command, with no model."""

import re

from accounts.team.links import NOT_A_LINK, entry_id_in
from accounts.team.typed import MAX_SQUAD_LENGTH, read_mentions, read_money
from accounts.team.words import TooManyWordsError
from chat.commands.registry import command
from chat.tools.calls import Call
from chat.tools.context import ToolContext
from chat.tools.registry import Json, ToolError
from chat.tools.resolve import within_limit
from fpldata.game import Chip
from fpldata.names import find_club, split_names

MAX_MOVES_LENGTH = 500
HIT = re.compile(r"\b(?:for|on|with) (?:an? )?(?:[-−–]\d+|hit|free)\b", re.IGNORECASE)
ARROW = re.compile(r"[-=]*>+|[→➡]|\b(?:to|for)\b", re.IGNORECASE)
SIDE_LABEL = re.compile(r"\b(out|in|sold|bought|sell|buy)\b:?", re.IGNORECASE)
CHIP_WORDS = {
    Chip.WILDCARD: r"wc|wild ?card(?:ed)?",
    Chip.FREE_HIT: r"fh|free ?hit",
    Chip.BENCH_BOOST: r"bb|bboost|bench ?boost",
    Chip.TRIPLE_CAPTAIN: r"tc|3xc|triple ?captain",
}
ROLE_MINUTES = {"out": 0, "injured": 0, "bench": 15, "start": 85, "fit": 85}
ASSUMPTION = re.compile(
    r"(?P<names>.+?)[\s:=]+(?:(?:is|are|will|be|plays?|gets?|on|the)\s+)*"
    rf"(?:(?P<minutes>[0-9]{{1,3}})\s*(?:min\w*)?|(?P<role>{'|'.join(ROLE_MINUTES)})\w*)\W*",
    re.IGNORECASE,
)


@command("team", usage="[id, link or squad]")
def team(ctx: ToolContext, text: str) -> list[Call]:
    """Your squad, money and chips. Add an id or link to link it"""
    if not text:
        return [Call("get_squad")]
    if text.lower() == "unlink":
        return [Call("unlink_team")]
    if entry_id := entry_id_in(text):
        return [Call("link_team", {"team": entry_id})]
    if len(text) > MAX_SQUAD_LENGTH:
        raise ToolError(f"A squad can take up to {MAX_SQUAD_LENGTH:,} characters.")
    if re.fullmatch(r"[\W\d]+|\S*(?://|\.com)\S*", text):
        raise ToolError(NOT_A_LINK)
    if len(text.split()) <= 2 and (club := find_club(ctx.snapshot, text).match):
        raise ToolError(f"/team is your FPL team. For the club, try /team_briefing {club.name}.")
    return [Call("correct_squad", {"squad": text})]


@command("ready")
def ready(ctx: ToolContext, text: str) -> list[Call]:
    """Move or roll, captain, bench and flags, on one screen"""
    return [Call("get_deadline_card")]


@command("check", usage="<out> to <in>")
def check(ctx: ToolContext, text: str) -> list[Call]:
    """Whether you can make some transfers, and what they gain"""
    chip, text = take_chip(text)
    sold, bought = read_moves(ctx, text)
    if not sold and not bought:
        raise ToolError("Name the transfers, such as /check Watkins to Isak.")
    return [Call("check_transfers", given(sell=sold, buy=bought, chip=chip))]


@command("did", usage="<out> to <in>, 1 FT, 0.5 ITB")
def did(ctx: ToolContext, text: str) -> list[Call]:
    """Note transfers, money or a chip that FPL does not show yet"""
    money = read_money(text)
    chip, text = take_chip(money.rest)
    sold, bought = read_moves(ctx, text)
    said = given(
        sold=sold, bought=bought, chip=chip, bank=money.bank, free_transfers=money.free_transfers
    )
    if not said:
        raise ToolError("Say what you did, such as /did Watkins to Isak, 1 FT, 0.5 ITB.")
    return [Call("correct_squad", said)]


@command("assume", usage="<player> out, benched, starts or 60")
def assume(ctx: ToolContext, text: str) -> list[Call]:
    """Overrule a player's minutes until the deadline"""
    said = ASSUMPTION.fullmatch(within_limit(text))
    if not said or not (names := split_names(ctx.snapshot, said["names"])):
        raise ToolError("Say who, and how long he plays, such as /assume Foden benched.")
    minutes = int(said["minutes"] or ROLE_MINUTES[said["role"].lower()])
    return [Call("correct_squad", {"minutes": [{"name": n, "minutes": minutes} for n in names]})]


@command("undo")
def undo(ctx: ToolContext, text: str) -> list[Call]:
    """Take back the last thing that you told me about your team"""
    return [Call("undo_corrections", given(ids=ids_in(text)))]


@command("redo", usage="<number>")
def redo(ctx: ToolContext, text: str) -> list[Call]:
    """Bring back something that you undid"""
    return [Call("undo_corrections", {"ids": ids_in(text), "restore": True})]


def ids_in(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"[0-9]{1,20}", text)]


def given(**arguments: object) -> Json:
    return {name: value for name, value in arguments.items() if value not in (None, [])}


def take_chip(text: str) -> tuple[Chip | None, str]:
    for chip, words in CHIP_WORDS.items():
        pattern = rf"\b(?:(?:on|with|played|using|a|my|the) )*(?:{words})\b"
        if found := re.search(pattern, text, re.IGNORECASE):
            return chip, text.replace(found[0], ",", 1)
    return None, text


def read_moves(ctx: ToolContext, text: str) -> tuple[list[str], list[str]]:
    """From "A to B, C to D", "A + C > B + D", "A out, B in" or "out: A in: B"; or just "B"."""
    if len(text) > MAX_MOVES_LENGTH:
        raise ToolError(f"Transfers can take up to {MAX_MOVES_LENGTH:,} characters.")
    text = HIT.sub(",", text)
    if SIDE_LABEL.search(text) and not ARROW.search(text):
        return labelled_sides(ctx, text)
    sides = [names_among(ctx, SIDE_LABEL.sub(",", side)) for side in ARROW.split(text)]
    names = [name for side in sides for name in side]
    if len(sides) == 2:
        return sides[0], sides[1]
    return ([], names) if len(sides) == 1 else (names[::2], names[1::2])


def labelled_sides(ctx: ToolContext, text: str) -> tuple[list[str], list[str]]:
    parts = SIDE_LABEL.split(text)
    groups = [names_among(ctx, part) for part in parts[::2]]
    sold: list[str] = []
    bought: list[str] = []
    for label, names in zip(parts[1::2], groups if groups[0] else groups[1:], strict=False):
        (sold if label.lower() in ("out", "sold", "sell") else bought).extend(names)
    return sold, bought


def names_among(ctx: ToolContext, text: str) -> list[str]:
    """Without the chatter round them, as in "already did Isak"."""
    try:
        return [mention.qualified_name for mention in read_mentions(ctx.snapshot, text)]
    except TooManyWordsError as reason:
        raise ToolError(str(reason)) from reason
