"""A squad as people type it, or paste it from FPL's site, a spreadsheet or a forum post."""

import re
import unicodedata
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

from accounts.team.words import Kind, tokenize
from fpldata.game import Position
from fpldata.snapshot import Snapshot

MAX_SQUAD_LENGTH = 4000

AMOUNT = r"£?(\d{1,3}(?:[.,]\d\d?)?|\.\d)(?: ?m\b)?"
BANK = r"(?:itb|(?:money )?(?:left )?in (?:the )?bank|bank)"
FREE = r"(?:fts?|free transfers?|frees|free(?! ?hit| ?[a-z]))"
COUNTS = {"no": 0, "zero": 0, "nothing": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
COUNT_IN_WORDS = re.compile(rf"\b({'|'.join(COUNTS)})(?= (?:{FREE}|{BANK})\b)", re.IGNORECASE)
THOUSANDS = re.compile(r"\b([1-9])00k\b", re.IGNORECASE)


class Money(NamedTuple):
    bank: float | None  # In millions.
    free_transfers: int | None
    rest: str


@dataclass
class Mention:
    """A name, and what the layout round it says of him."""

    name: str
    position: Position | None = None
    club: str = ""
    benched: bool = False
    armband: Kind | None = None

    @property
    def qualified_name(self) -> str:
        return " ".join(filter(None, (self.name, self.club, self.position)))


def read_money(text: str) -> Money:
    """Take "0.7 itb" and "2 FT" out of a text."""
    text = re.sub(r"[^\S\n\t]+", " ", unicodedata.normalize("NFKC", text.replace("©", "(c)")))
    text = COUNT_IN_WORDS.sub(lambda word: str(COUNTS.get(word[0].lower(), word[0])), text)
    text = THOUSANDS.sub(r"0.\1", text)
    free, text = take_figure(text, FREE, r"(\d)(?![\d.])")
    bank, text = take_figure(text, BANK, AMOUNT)
    return Money(float(bank.replace(",", ".")) if bank else None, int(free) if free else None, text)


def take_figure(text: str, label: str, figure: str) -> tuple[str, str]:
    forms = (
        rf"\b{label} ?[:=] ?{figure}",
        rf"(?<![\w.]){figure} ?{label}\b",
        rf"\b{label} (?:is |of )?{figure}",
    )
    for form in forms:
        if found := re.search(form, text, re.IGNORECASE):
            return found[1], f"{text[: found.start()]},{text[found.end() :]}"
    return "", text


def read_mentions(snapshot: Snapshot, text: str) -> list[Mention]:
    tokens = [token for token in tokenize(snapshot, text) if token.kind != "gap"]
    kinds = [token.kind for token in tokens]
    # In a table a position or a club can follow its player; as a heading it comes first.
    trailing = {"position": names_before(kinds, "position") == 1}
    trailing["club"] = names_before(kinds, "club") > 0
    mentions: list[Mention] = []
    coming, bracketed = Mention(""), False
    for (kind, word), next_kind in zip(tokens, [*kinds[1:], None], strict=False):
        looks_back = mentions and next_kind != "colon" and trailing.get(kind, True)
        subject = mentions[-1] if looks_back else coming
        if kind == "name":
            mentions.append(replace(coming, name=word, benched=coming.benched or bracketed))
            coming = Mention("", coming.position, benched=coming.benched)
        elif kind == "bracket":
            bracketed = word == "("  # Forums write "Raya (Dubravka)" for a substitute.
        elif kind == "bench":
            coming = Mention("", benched=True)
        elif kind == "position":
            subject.position = Position(word)
        elif kind == "club":
            subject.club = word
        elif kind in ("captain", "vice"):
            subject.armband = kind
    return mentions


def names_before(kinds: list[Kind], kind: Kind) -> int:
    return list(takewhile(lambda other: other != kind, kinds)).count("name")
