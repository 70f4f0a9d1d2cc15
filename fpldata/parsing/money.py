"""Sums of money in tenths of a million, the bank, free transfers and limits on a figure."""

import re

from fpldata.parsing.cursor import Cursor
from fpldata.parsing.numbers import AT_LEAST, AT_MOST, COUNT, SPELT, parse_number

DECIMAL = r"(?:\d{1,3}(?:[.,]\d\d?)?|\.\d)(?!\d)"
MILLIONS = r"(?: ?(?:m|mil+|million)\b)"
AMOUNT = (
    rf"(?:(?:£ ?)?\d{{3,4}} ?k\b|(?:£ ?)?{DECIMAL}{MILLIONS}?|half a{MILLIONS}"
    rf"|a{MILLIONS}|{SPELT}(?: point {SPELT}| and a half)?{MILLIONS}?)"
)
# An amount that cannot be a count, since it has a pound sign, a decimal or a unit.
PRICE = rf"(?=£|\d*[.,]\d|\w+ ?(?:k|m|mil+|million)\b){AMOUNT}"
BANK = r"(?:itb|(?:(?:money|cash) )?(?:left )?in (?:the |my )?bank|bank(?: balance)?)"
FREE = r"(?:fts?|free transfers?|frees|free(?![ -]?[a-z]))"
IS = r"(?: ?[:=] ?| (?:is (?:now |actually |only |really )?|should be |of |now )?)"


def parse_tenths(text: str) -> int:
    """Of a text that fits AMOUNT. Any other word, such as "nothing", is none."""
    if digits := re.search(r"[\d.,]+", text):
        return round(float(digits[0].replace(",", ".")) * (0.01 if text.endswith("k") else 10))
    whole, tenths, *_ = [*map(parse_number, re.findall(SPELT, text)), 0, 0]
    return 10 * (whole or text.startswith("a ")) + tenths + 5 * ("half" in text)


def take_bank(cursor: Cursor) -> int | None:
    """ "0.7 itb", "bank: £0,7m", "700k in the bank", "0.7 left" or "nothing left"."""
    amount = rf"({AMOUNT}|nothing|no money|empty)"
    found = cursor.take(
        rf"{BANK} ?[:=] ?{amount}",
        rf"(?<!-)(?<!minus ){amount} ?{BANK}",
        rf"{BANK}{IS}{amount}",
        rf"({PRICE}|nothing|no money) (?:left(?: over)?|remaining|spare|to spend)",
    )
    return parse_tenths(found[1]) if found else None


def take_free_transfers(cursor: Cursor) -> int | None:
    left = r"(?: left| remaining| available| banked| saved)"
    found = cursor.take(
        rf"{FREE}{left}? ?[:=] ?({COUNT})",
        # "Used 1 FT" does not say how many are left.
        rf"(?<!used )(?<!using )({COUNT}) ?(?:{FREE}{left}?|transfers?{left})",
        rf"{FREE}{left}?{IS}(\d)",
    )
    return parse_number(found[1]) if found else None


def take_reserve(cursor: Cursor) -> int | None:
    """Money to leave unspent: "leave 0,5m", "keep at least 1m in the bank"."""
    found = cursor.take(
        rf"(?:leav(?:e|ing)|keep(?:ing)?|sav(?:e|ing)|hold(?: back)?|reserve) (?:me )?"
        rf"(?:{AT_LEAST} )?({AMOUNT}(?= ?{BANK}|$|,)|{PRICE})(?: ?{BANK}| spare| unspent)?",
        rf"{AT_LEAST} ?({AMOUNT}) ?{BANK}",
    )
    return parse_tenths(found[1]) if found else None


def take_bounds(cursor: Cursor, figure: str = AMOUNT) -> tuple[int | None, int | None]:
    """The least and the most, in tenths: "between 4 and 5", "4-5m", "under 7.5", "10+"."""
    if found := cursor.take(
        rf"between ({AMOUNT}%?) (?:and|&) ({figure})",
        rf"(?:between |from )?(?<!-)({AMOUNT}%?) ?(?:-|to) ?({figure})(?!-)",
    ):
        least, most = sorted(map(parse_tenths, found.groups()))
        return least, most
    # "No more than" holds "more than", and "no less than" holds "less than".
    below = cursor.take(
        rf"(?<!no )(?<!not ){AT_MOST} ?({figure})",
        rf"({figure}) (?:(?:or|and) (?:less|under|below|cheaper)|max)",
    )
    above = cursor.take(
        rf"{AT_LEAST} ?({figure})", rf"({figure})(?: ?\+| (?:or|and) (?:more|over|above|up)| plus)"
    )
    return parse_tenths(above[1]) if above else None, parse_tenths(below[1]) if below else None
