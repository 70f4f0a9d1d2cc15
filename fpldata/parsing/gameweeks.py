"""Gameweeks: one, a range, or a number of them."""

from typing import NamedTuple

from fpldata.parsing.cursor import Cursor
from fpldata.parsing.numbers import COUNT, NUMBER, parse_number

WEEK = r"(?:[db]?gw|game[ -]?week|week|wk|round)"
WEEKS = rf"(?:{WEEK}s?|games?|match(?:es)?|fixtures?)"
LABEL = rf"(?:{WEEK}s?[ .#:-]{{0,2}})"
GAMEWEEK = rf"{LABEL}({NUMBER})"
THIS_WEEK = (
    rf"(?:(?:this(?: coming)?|(?:the )?(?:current|coming|upcoming)) (?:weekend|{WEEK})(?:'?s)?)"
)
UNTIL = r"(?:until|till?|up ?to|to|through(?: to)?|thru)"


class GameweekSpan(NamedTuple):
    """Only what was said: "from GW20" has no end, and "five weeks" has only a length."""

    first: int | None = None
    last: int | None = None
    length: int | None = None

    def count_from(self, coming: int) -> int | None:
        return self.length if self.last is None else self.last - (self.first or coming) + 1


def take_gameweek(cursor: Cursor, coming: int, this: int | None = None) -> int | None:
    """ "GW34", "week thirty four", "next gw" or "last week".

    `coming` has the next deadline. "This week" is that one too, unless `this` says otherwise.
    """
    if found := cursor.take(rf"(?:in )?{GAMEWEEK}", rf"(\d\d?)(?:st|nd|rd|th) {WEEK}"):
        return parse_number(found[1])
    if cursor.take(THIS_WEEK):
        return this or coming
    if cursor.take(rf"(?:last|previous) {WEEK}(?:'?s)?"):
        return (this or coming) - 1
    return coming if cursor.take(rf"next {WEEK}(?:'?s)?") else None


def take_span(cursor: Cursor, final: int, *, bare: bool = False) -> GameweekSpan:
    """ "GW33-38", "until week 36", "6 games from GW21", "next five" or "rest of the season".

    `final` is the season's last gameweek. With `bare`, "33-38" and "from 35" are gameweeks too.
    """
    label = f"{LABEL}?" if bare else LABEL
    if found := cursor.take(
        rf"between {label}({NUMBER}) and {LABEL}?({NUMBER})",
        rf"(?<!-){label}({NUMBER}) ?(?:-|{UNTIL}) ?{LABEL}?({NUMBER})(?!-| {WEEKS})",
    ):
        return GameweekSpan(*sorted(map(parse_number, found.groups())))
    pair = cursor.peek(rf"{GAMEWEEK} ?(?:and|&|/) ?{LABEL}?({NUMBER})")
    if pair and parse_number(pair[1]) + 1 == parse_number(pair[2]):
        cursor.mark(*pair.span())
        return GameweekSpan(*map(parse_number, pair.groups()))
    last = None
    if found := cursor.take(
        rf"{UNTIL} (?:the end of )?{GAMEWEEK}",
        rf"(?:until|till?) ({NUMBER})",
        rf"^to {label}({NUMBER})",
    ):
        last = parse_number(found[1])
    elif cursor.take(
        rf"(?:{UNTIL} the )?(?:(?:rest|end|remainder) of (?:the )?season|run[ -]in)",
        rf"remaining {WEEKS}",
    ):
        last = final
    found = cursor.take(
        rf"(?:from|starting(?: from| in| at)?) {label}({NUMBER})(?: on(?:wards?)?)?",
        rf"{GAMEWEEK} onwards?",
    )
    first = parse_number(found[1]) if found else None
    return GameweekSpan(first, last, None if last else take_length(cursor))


def take_length(cursor: Cursor) -> int | None:
    """How many coming gameweeks: "next 5", "five weeks", "a 3-week horizon"."""
    if found := cursor.take(
        rf"(?:over )?(?:the )?(?:next|coming|upcoming) ?({COUNT})(?:[ -]?{WEEKS})?",
        rf"(?:over )?(?<!last )(?<!past )(?!no|an? (?:game|match))({COUNT})[ -]?{WEEKS}"
        rf"(?! ?(?:\d\d?\b(?![.,]\d| ?[a-z])|ago))(?: ahead| horizon)?",
        rf"horizon(?: of|:)? ({NUMBER})",
    ):
        return parse_number(found[1])
    return 2 if cursor.take(r"(?:next )?fortnight") else None


def take_past_length(cursor: Cursor) -> int | None:
    """ "last 5" or "over the past three games"."""
    found = cursor.take(rf"(?:over )?(?:the )?(?:last|past|previous) ?({COUNT})(?: ?{WEEKS})?")
    if found:
        return parse_number(found[1])
    return 1 if cursor.take(rf"last (?:{WEEK}|game|match)") else None
