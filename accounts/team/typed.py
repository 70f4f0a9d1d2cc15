"""A squad as people type it, or paste it from FPL's site, a spreadsheet or a forum post."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile
from typing import Literal, NamedTuple

from fpldata.game import Position
from fpldata.names import find_player, fold, split_names
from fpldata.names.clubs import club_names
from fpldata.names.positions import POSITION_WORDS
from fpldata.snapshot import Snapshot

MAX_SQUAD_LENGTH = 4000

AMOUNT = r"£?(\d{1,3}(?:[.,]\d\d?)?|\.\d)(?: ?m\b)?"
BANK = r"(?:itb|(?:money )?(?:left )?in (?:the )?bank|bank)"
FREE = r"(?:fts?|free transfers?)"
NOISE = re.compile(
    r"https?://\S+|\b[a-z]{3} ?\([ha]\)|\([ha]\)|\bgw ?\d+|£?\d+(?:[.,]\d+)*(?: ?(?:m|pts?)\b|%)?",
    re.IGNORECASE,
)
# Copied from FPL's list view, the two run together: "ARSMID", "ArsenalMID".
CLUB_AND_POSITION = re.compile(rf"(\b[A-Z]{{3}}|[a-z])({'|'.join(Position)})\b")
WORD_OR_SIGN = re.compile(r"[^\W\d_](?:[^\W\d_]|['’`.-](?=[^\W\d_]))*\.?|[^ ]")
FILLER = re.compile(
    r"|rmt|rate|my|the|is|are|i|ive|got|have|here|this|please|pls|thanks|any|thoughts|what|you"
    r"|think|team|squad|draft|current|wc|wildcard|fh|starting|starters|xi|lineup|formation|in|on"
    r"|of|and|with|as|hi|players?|names?|club|pos|position|price|cost|points|pts|form|total|value"
)
POSITIONS = POSITION_WORDS | dict.fromkeys(["att", "attack", "attacker", "fw"], Position.FWD)

Kind = Literal["word", "name", "club", "position", "bench", "captain", "vice", "colon", "gap"]
KEYWORDS: dict[str, Kind] = {
    **dict.fromkeys(["c", "cap", "capt", "captain", "tc"], "captain"),
    **dict.fromkeys(["v", "vc", "vice", "vicecaptain"], "vice"),
    **dict.fromkeys(["bench", "sub", "subs", "substitutes", "reserves"], "bench"),
}


class Token(NamedTuple):
    kind: Kind
    text: str = ""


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


def read_money(text: str) -> Money:
    """Take "0.7 itb" and "2 FT" out of a text."""
    text = re.sub(r"[^\S\n\t]+", " ", unicodedata.normalize("NFKC", text.replace("©", "(c)")))
    free, text = take_figure(text, FREE, r"(\d)(?![\d.])")
    bank, text = take_figure(text, BANK, AMOUNT)
    return Money(float(bank.replace(",", ".")) if bank else None, int(free) if free else None, text)


def take_figure(text: str, label: str, figure: str) -> tuple[str, str]:
    forms = rf"\b{label} ?[:=] ?{figure}", rf"(?<![\w.]){figure} ?{label}\b", rf"\b{label} {figure}"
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
    coming = Mention("")
    for (kind, word), next_kind in zip(tokens, [*kinds[1:], None], strict=False):
        looks_back = mentions and next_kind != "colon" and trailing.get(kind, True)
        subject = mentions[-1] if looks_back else coming
        if kind == "name":
            coming.name = word
            mentions.append(coming)
            coming = Mention("", coming.position, benched=coming.benched)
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


def tokenize(snapshot: Snapshot, text: str) -> Iterator[Token]:
    visible = "".join(c for c in text if unicodedata.category(c) != "Cf")
    plain = re.sub(r"vice[ -]captain", "vice", NOISE.sub(",", visible), flags=re.IGNORECASE)
    plain = CLUB_AND_POSITION.sub(r"\1,\2", plain)
    surnames = snapshot.derived(fpl_names)
    words = (
        # Somebody can be called Keeper. Only a colon then makes it a heading.
        Token("word", word) if fold(word) in surnames and following != ":" else classify(word)
        for word, following in pairwise([*WORD_OR_SIGN.findall(plain), ""])
    )
    for is_word, run in groupby(words, lambda token: token.kind == "word"):
        if is_word:
            yield from names_and_clubs(snapshot, [token.text for token in run])
        else:
            yield from run


def fpl_names(snapshot: Snapshot) -> set[str]:
    return {fold(player.name) for player in snapshot.players.values()}


def classify(word: str) -> Token:
    folded = fold(word) if word[0].isalpha() else ""
    if word in ":=":
        return Token("colon")
    if position := POSITIONS.get(folded) or POSITIONS.get(folded.removesuffix("s")):
        return Token("position", position)
    if folded in KEYWORDS and not (len(folded) == 1 and word.endswith(".")):
        return Token(KEYWORDS[folded])
    return Token("gap") if FILLER.fullmatch(folded) else Token("word", word)


def names_and_clubs(snapshot: Snapshot, words: list[str]) -> Iterator[Token]:
    pending: list[str] = []
    while words:
        length = next((n for n in (3, 2, 1) if is_club(snapshot, " ".join(words[:n]))), 0)
        if length:
            yield from names_in(snapshot, pending)
            yield Token("club", " ".join(words[:length]))
        pending = [] if length else [*pending, words[0]]
        words = words[length or 1 :]
    yield from names_in(snapshot, pending)


def names_in(snapshot: Snapshot, words: list[str]) -> list[Token]:
    def parted(initial: re.Match[str]) -> str:
        """In "Bruno G. Beto" the initial ends one name, and does not start the next."""
        return f"{initial[0]}," if fold(initial[0]) in snapshot.derived(fpl_names) else initial[0]

    text = re.sub(r"\w+ \w\.(?= )", parted, " ".join(words))
    return [Token("name", name) for name in split_names(snapshot, text)]


def is_club(snapshot: Snapshot, text: str) -> bool:
    """ "CHE" is Chelsea although it starts "Cherki", but a player's own name is never a club."""
    if not snapshot.derived(club_names).get(fold(text)):
        return False
    player = find_player(snapshot, text).match
    return player is None or fold(text) not in map(fold, (player.name, player.second_name))
