"""Positions, and an open place in a squad such as "a 4.5 keeper"."""

from fpldata.game import Position
from fpldata.names.positions import POSITION_WORDS
from fpldata.parsing.cursor import Cursor
from fpldata.parsing.money import AMOUNT, PRICE, parse_tenths
from fpldata.parsing.numbers import AT_MOST
from fpldata.parsing.words import NEGATION

POSITION = f"(?:{'|'.join(POSITION_WORDS)})"
SLOT = rf"(?:{AT_MOST} ?)?{PRICE} {POSITION}|{POSITION} ?(?:{AT_MOST} ?{AMOUNT}|(?:at )?{PRICE})"


def take_positions(cursor: Cursor) -> list[Position]:
    """Those meant, which for "not keepers" are the other three."""
    lists = cursor.take_all(rf"{NEGATION}[ -]{POSITION}(?:(?: n?or | and |/){POSITION}){{0,3}}")
    unwanted = {position for found in lists for position in positions_in(found[0])}
    if cursor.take(r"outfield(?:ers?)?"):
        unwanted.add(Position.GKP)
    named = [POSITION_WORDS[found[0]] for found in cursor.take_all(POSITION)]
    if cursor.take(r"attackers?"):
        named += [Position.MID, Position.FWD]
    return [p for p in dict.fromkeys(named or (Position if unwanted else ())) if p not in unwanted]


def positions_in(text: str) -> list[Position]:
    return [POSITION_WORDS[found[0]] for found in Cursor(text).take_all(POSITION)]


def parse_slot(text: str) -> tuple[Position, int | None] | None:
    """The position and the most to pay, in tenths, if the text is no more than those."""
    cursor = Cursor(text)
    found = cursor.take(rf"(?:{AT_MOST} ?)?({AMOUNT})")
    positions = take_positions(cursor)
    cursor.take_all("an?|any|new|at")
    if len(positions) != 1 or cursor.remainder():
        return None
    return positions[0], parse_tenths(found[1]) if found else None
