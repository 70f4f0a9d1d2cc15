"""Chips: which, when, and whether it is played or held back."""

import re
from typing import NamedTuple

from fpldata.game import Chip
from fpldata.parsing.cursor import Cursor
from fpldata.parsing.gameweeks import LABEL, THIS_WEEK, WEEK, WEEKS
from fpldata.parsing.numbers import NUMBER, parse_number
from fpldata.parsing.words import AUXILIARIES, NEGATION

CHIP_WORDS = {
    Chip.WILDCARD: r"wc|wild[ -]?card(?:ed|ing)?",
    Chip.FREE_HIT: r"fh|free[ -]?hit(?:ting)?",
    Chip.BENCH_BOOST: r"bb|bboost|bench[ -]?boost(?:ed|ing)?",
    Chip.TRIPLE_CAPTAIN: r"tc|3xc|triple[ -]?(?:captain(?:ed|cy)?|cap)",
}
CHIP = "|".join(CHIP_WORDS.values())
PLAY = r"(?:play(?:ed|ing)?|us(?:e|ed|ing)|activat(?:e|ed|ing)|pop(?:ped)?|burn(?:ing)?|with|on)"
SAVE = (
    r"(?:sav(?:e|ed|ing)|keep(?:ing)?|kept|hold(?:ing)?(?: on ?to| back)?|held"
    r"|(?:still )?(?:have|got)(?! (?:\w+ )?\w+ed\b| .{2,25} (?:active|on)\b))"
)
PHRASE = (
    rf"(?:(?P<no>{NEGATION}|instead of|rather than) {AUXILIARIES})?"
    rf"(?:(?P<save>{SAVE}) |{PLAY} )?(?:(?:an?|my|the|any) )?"
    rf"(?P<chip>{CHIP}|chips?)(?: chip)?(?: is| was)?"
    rf"(?: (?P<unused>(?:not|isn't) (?:{PLAY}|active)|unused|saved|kept|for later)"
    rf"| (?:played|used(?: up(?= in))?|active|activated))?"
    rf"(?:[ :(]{{0,2}}(?:(?:back )?in |on |for |at |@ ?)?(?:{LABEL}(?P<week>{NUMBER})"
    rf"|(?P<bare>\d\d?)(?![.,]\d| ?(?:{WEEKS}|m|fts?|free|hits?|moves?|transfers?|itb)\b)"
    rf"|(?P<now>now|{THIS_WEEK})|(?P<next>next {WEEK})|(?P<last>last {WEEK}))"
    rf"(?! ?(?:-|to) ?{LABEL}?\d))?"
)


class ChipMention(NamedTuple):
    chip: Chip | None  # None for chips in general, as in "no chips".
    played: bool
    gameweek: int | None  # When it is played, or what it is being saved for.


def find_chip(text: str) -> Chip | None:
    """The chip that a text is the name of."""
    plain = Cursor(text).plain
    return next((chip for chip, words in CHIP_WORDS.items() if re.fullmatch(words, plain)), None)


def take_chips(cursor: Cursor, coming: int) -> list[ChipMention]:
    """ "fh34", "bench boost this week", "saving my wildcard" or "no wildcard or free hit"."""
    mentions: list[ChipMention] = []
    previous_end = 0
    for found in cursor.take_all(PHRASE):
        relative = {"now": coming, "next": coming + 1, "last": coming - 1}
        number = found["week"] or found["bare"]
        week = next((week for group, week in relative.items() if found[group]), None)
        week = parse_number(number) if number else week
        held = bool(found["no"] or found["unused"] or found["save"])
        before = cursor.plain[max(previous_end, found.start() - 40) : found.start()]
        if found.start("chip") - found.start() <= len("the ") and not week:
            listed = mentions and re.fullmatch(r" ?(?:and|n?or|&|/) ?", before)
            held |= bool(listed and not mentions[-1].played)
        held |= cursor.follows_negation(found.start())
        chip, previous_end = find_chip(found["chip"]), found.end()
        if (found["no"] and (found["save"] or found["unused"])) or not (chip or held):
            cursor.give_back(*found.span())  # A double negative, or no chip in particular.
        else:
            saved_for_later = not found["no"] and (week or 0) > coming
            mentions.append(
                ChipMention(chip, not held, week if saved_for_later or not held else None)
            )
    return mentions
