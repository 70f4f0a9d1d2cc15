"""A club and a position together, as in "Leeds defenders"."""

import re

from fpldata.game import Club, Position
from fpldata.names import find_club, fold, is_club
from fpldata.names.clubs import club_names
from fpldata.names.positions import POSITION_WORDS
from fpldata.parsing.cursor import Cursor
from fpldata.parsing.positions import POSITION
from fpldata.snapshot import Snapshot

WORD = r"[^\W\d][\w'&.]*"
FROM = r"(?:from|at|of)"
MAX_CLUB_WORDS = 3
NEW = "new "  # A ban on "new Leeds" is on buying, and sells nobody.


def parse_club_position(snapshot: Snapshot, text: str) -> tuple[Club, Position] | None:
    """If the text is no more than those: "Leeds DEF", "Leeds's defence", "mids from Man City"."""
    plain = Cursor(text).plain
    club_first = re.fullmatch(rf"(?P<club>.+?)(?:'s?)? (?P<position>{POSITION})", plain)
    found = club_first or re.fullmatch(rf"(?P<position>{POSITION}) {FROM} (?P<club>.+)", plain)
    if found and fold(found["club"]) in snapshot.derived(club_names):
        club = find_club(snapshot, found["club"]).match
        return (club, POSITION_WORDS[found["position"]]) if club else None
    return None


def is_group(snapshot: Snapshot, text: str) -> bool:
    """Whether it names a club, with or without a position."""
    return bool(parse_club_position(snapshot, text)) or is_club(snapshot, text)


def find_club_positions(cursor: Cursor, snapshot: Snapshot) -> list[str]:
    """A pattern for each such phrase that is yet to be read. It reads nothing itself."""
    phrases = []
    for count in range(MAX_CLUB_WORDS, 0, -1):
        club = " ".join([WORD] * count)
        shapes = rf"(?<!\w)(?=({club} {POSITION}|{POSITION} {FROM} {club})(?!\w))"
        found = (each[1] for each in re.finditer(shapes, cursor.rest))
        phrases += [re.escape(text) for text in found if parse_club_position(snapshot, text)]
    return phrases
