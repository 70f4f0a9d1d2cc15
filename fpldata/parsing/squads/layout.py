"""What the layout round each name says of him: club, position, bench and armband."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from fpldata.game import Position
from fpldata.names import find_position
from fpldata.parsing.cursor import Token
from fpldata.parsing.names import NAME
from fpldata.parsing.squads.tokens import CAPTAIN, CLUB, VICE

# What stands between a player and the one whose place he took: "Saka 10.1 (was Palmer)".
FORMERLY = re.compile(
    r"(?:[^\w,;\n]|\dm?|\([cv]+\))*(?:was|prev(?:iously)?|formerly|ex|replac(?:es|ed|ing)"
    r"|instead of|in place of|(?:in |(?<=\())for)\W*"
)
MAX_GAP_LENGTH = 40


@dataclass
class SquadEntry:
    name: Token
    position: Position | None = None
    club: str = ""
    benched: bool = False
    armband: str | None = None


def read_entries(plain: str, tokens: Sequence[Token]) -> list[SquadEntry]:
    kinds = [token.kind for token in tokens]
    # In a table a position or a club can follow its player; as a heading it comes first.
    trailing = {"position": count_names_before(kinds, "position") == 1}
    trailing[CLUB] = count_names_before(kinds, CLUB) > 0
    entries: list[SquadEntry] = []
    coming, depth, previous_end = SquadEntry(Token(0, 0, NAME, "")), 0, 0
    for token, next_kind in zip(tokens, [*kinds[1:], None], strict=False):
        looks_back = entries and next_kind != ":" and trailing.get(token.kind, True)
        subject = entries[-1] if looks_back else coming
        if token.kind == NAME and entries and is_former(plain[previous_end : token.start]):
            continue
        if token.kind in (NAME, CLUB, "position"):
            previous_end = token.end
        if token.kind == NAME:
            # Forums write "Raya (Dubravka)" for a substitute.
            entries.append(replace(coming, name=token, benched=coming.benched or depth > 0))
            coming = replace(coming, club="", armband=None)
        elif token.kind in ("(", ")"):
            depth = max(0, depth + (1 if token.kind == "(" else -1))
        elif token.kind == "bench":
            coming = SquadEntry(token, benched=True)
        elif token.kind == "position":
            subject.position = find_position(token.text)
        elif token.kind == CLUB:
            subject.club = token.text
        elif token.kind in (CAPTAIN, VICE):
            subject.armband = token.kind
    return entries


def is_former(gap: str) -> bool:
    return len(gap) <= MAX_GAP_LENGTH and FORMERLY.fullmatch(gap) is not None


def count_names_before(kinds: Sequence[str], kind: str) -> int:
    return list(takewhile(lambda other: other != kind, kinds)).count(NAME)
