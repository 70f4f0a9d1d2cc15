"""Limits on a plan's hits and transfers."""

import re

from fpldata.parsing.cursor import Cursor, not_understood
from fpldata.parsing.gameweeks import GAMEWEEK, LABEL, THIS_WEEK, UNTIL, WEEK
from fpldata.parsing.numbers import AT_MOST, COUNT, parse_number
from fpldata.parsing.words import AUXILIARIES, NEGATION
from fpldata.rules.scoring import HIT_POINTS

HIT = r"(?:(?:points? )?hits?|(?:-|minus )(?:4|8|12|four|eight)s?(?: hit)?)"
MOVES = r"(?:transfer|move|change)s?"
ACT = r"(?:(?:happy|willing) to )?(?:(?:(?:tak|mak|us)(?:e|ing)|(?:do|allow)(?:ing)?) )?"
NONE = rf"{NEGATION}[ -]{AUXILIARIES}{ACT}(?:an? |any |the )?(?:more )?"
LIMIT = rf"{ACT}(?:(?:{AT_MOST}|only|just) )?(?P<count>{COUNT}) ?"
AT_MOST_AFTER = r"(?: (?:max(?:imum)?|at most|only|allowed|(?:in )?total|is fine))?"
SPARE = r"(?:my|the|a) (?:ft|(?:free )?transfer)"
ROLL = rf"roll(?:ing)?(?: {SPARE})?|(?:save|bank) {SPARE}"


def take_max_hits(cursor: Cursor) -> int | None:
    """In any one week: "without taking a hit", "one hit max", "up to a -8"."""
    when = rf"{AT_MOST_AFTER}(?: (?:a|per|each) {WEEK}| {THIS_WEEK})?"
    if cursor.take(
        rf"{NONE}{HIT}{when}|(?:frees|fts|free transfers) only|only (?:use )?free {MOVES}"
    ):
        return 0
    if (found := cursor.peek(HIT)) and cursor.follows_negation(found.start()):
        cursor.mark(*found.span())
        return 0
    if found := cursor.take(rf"{ACT}(?:{AT_MOST} )?(?:an? )?(?:-|minus )(4|8|12)(?: hit)?{when}"):
        return int(found[1]) // HIT_POINTS
    found = cursor.take(rf"{LIMIT}{HIT}{when}")
    return count_in(found) if found else None


def take_max_moves(cursor: Cursor, coming: int) -> tuple[int | None, int | None]:
    """In all, and in the coming gameweek: "at most 2 moves", "no transfers this week", "roll"."""
    now = rf"(?P<now>{THIS_WEEK}|now|{LABEL}{coming})"
    later = rf"(?P<later>(?:{UNTIL} )?{GAMEWEEK}|(?:a|per|each|next) {WEEK})"
    when = rf"(?: (?:in |for )?(?:{now}|{later}))?"
    limits: dict[bool, int] = {}
    for found in cursor.take_all(
        rf"(?:(?P<roll>{ROLL})|(?:{LIMIT}|{NONE}){MOVES}){AT_MOST_AFTER}{when}{AT_MOST_AFTER}"
    ):
        if found["later"]:
            raise not_understood(cursor.as_typed(found))
        limits[bool(found["roll"] or found["now"])] = count_in(found)
    return limits.get(False), limits.get(True)


def count_in(found: re.Match[str]) -> int:
    return parse_number(found["count"] or "0") - bool(re.search("under|less|fewer", found[0]))
