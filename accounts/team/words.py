"""The words of a typed squad: which are names, clubs, positions or labels, and which are noise."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from fpldata.game import Position
from fpldata.names import fold, is_club, split_names
from fpldata.names.aliases import PLAYER_ALIASES
from fpldata.names.clubs import SHARED_WORDS, club_names
from fpldata.names.index import Kind as NameKind
from fpldata.names.index import NameIndex
from fpldata.names.positions import POSITION_WORDS
from fpldata.names.stopwords import is_common
from fpldata.snapshot import Snapshot

# Looking a word up holds the event loop, and guessing at one that nobody bears holds it longest.
MAX_NAME_WORDS = 120
MAX_STRANGE_WORDS = 30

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
POSITIONS = POSITION_WORDS | dict.fromkeys(
    ["att", "attack", "attacker", "attackers", "fw"], Position.FWD
)
ALIAS_WORDS = frozenset(map(fold, " ".join(PLAYER_ALIASES.values()).replace(",", " ").split()))

Kind = Literal[
    "word", "name", "club", "position", "bench", "captain", "vice", "colon", "bracket", "gap"
]
SIGNS: dict[str, Kind] = {":": "colon", "=": "colon", "(": "bracket", ")": "bracket"}
KEYWORDS: dict[str, Kind] = {
    **dict.fromkeys(["c", "cap", "capt", "captain", "tc"], "captain"),
    **dict.fromkeys(["v", "vc", "vice", "vicecaptain"], "vice"),
    **dict.fromkeys(["bench", "sub", "subs", "substitutes", "reserves"], "bench"),
}


class Token(NamedTuple):
    kind: Kind
    text: str = ""


class TooManyWordsError(ValueError):
    """In words fit for the user."""


def tokenize(snapshot: Snapshot, text: str) -> Iterator[Token]:
    index = snapshot.derived(NameIndex)
    words = [*words_in(index, text), ""]
    tokens = [classify(snapshot, word, following) for word, following in pairwise(words)]
    require_few(snapshot, [fold(token.text) for token in tokens if token.kind == "word"])
    for is_word, group in groupby(tokens, lambda token: token.kind == "word"):
        run = list(group)
        yield from names_and_clubs(snapshot, [token.text for token in run]) if is_word else run


def words_in(index: NameIndex, text: str) -> Iterator[str]:
    visible = "".join(c for c in text if unicodedata.category(c) != "Cf")
    plain = re.sub(r"vice[ -]captain", "vice", NOISE.sub(",", visible), flags=re.IGNORECASE)
    for word in WORD_OR_SIGN.findall(CLUB_AND_POSITION.sub(r"\1,\2", plain)):
        # A hyphen may join one name, or part several: "Saka-Gibbs-White-Rice".
        yield from [word] if word == "-" or fold(word) in index.names else word.split("-")


def classify(snapshot: Snapshot, word: str, following: str) -> Token:
    folded = fold(word) if word[0].isalpha() else ""
    bearers = snapshot.derived(NameIndex).names.get(folded, {})
    # Somebody can be called Keeper. Only a colon then makes it a heading.
    if NameKind.SHOWN in bearers.values() and following != ":":
        return Token("word", word)
    if word in SIGNS:
        return Token(SIGNS[word], word)
    if position := POSITIONS.get(folded):
        return Token("position", position)
    if folded in KEYWORDS and not (len(folded) == 1 and word.endswith(".")):
        return Token(KEYWORDS[folded])
    chatter = len(folded) > 1 and is_common(folded) and is_strange(snapshot, folded)
    return Token("gap") if chatter or FILLER.fullmatch(folded) else Token("word", word)


def is_strange(snapshot: Snapshot, folded: str) -> bool:
    """No part of a player's or a club's name."""
    index = snapshot.derived(NameIndex)
    known = index.names, index.by_word, index.reserved, snapshot.derived(club_words)
    return not any(folded in names for names in (*known, ALIAS_WORDS))


def club_words(snapshot: Snapshot) -> set[str]:
    words = (fold(word) for club in snapshot.clubs.values() for word in club.name.split())
    return {*snapshot.derived(club_names), *words, *SHARED_WORDS}


def require_few(snapshot: Snapshot, words: list[str]) -> None:
    if len(words) > MAX_NAME_WORDS:
        raise TooManyWordsError(f"That is over {MAX_NAME_WORDS} words of names. Give one squad.")
    if sum(is_strange(snapshot, word) for word in words) > MAX_STRANGE_WORDS:
        raise TooManyWordsError(
            f"Over {MAX_STRANGE_WORDS} of those words are nobody's name. Give just the players."
        )


def names_and_clubs(snapshot: Snapshot, words: list[str]) -> Iterator[Token]:
    pending: list[str] = []
    while words:
        length = next((n for n in (3, 2, 1) if spells_a_club(snapshot, " ".join(words[:n]))), 0)
        if length:
            yield from names_in(snapshot, pending)
            yield Token("club", " ".join(words[:length]))
        pending = [] if length else [*pending, words[0]]
        words = words[length or 1 :]
    yield from names_in(snapshot, pending)


def names_in(snapshot: Snapshot, words: list[str]) -> list[Token]:
    index = snapshot.derived(NameIndex)
    text = "".join(a + ("," if apart(index, a, b) else " ") for a, b in pairwise([*words, ""]))
    return [Token("name", name) for name in split_names(snapshot, text)]


def apart(index: NameIndex, word: str, following: str) -> bool:
    """Both are spelt right and nobody bears both, as in "James Travers" or "Bruno G. Beto"."""
    first, second = (index.by_word.get(fold(each)) for each in (word, following))
    together = fold(word + following) in index.names
    return bool(first and second and first.isdisjoint(second) and not together)


def spells_a_club(snapshot: Snapshot, text: str) -> bool:
    """Exactly, since a guess at a run of words could swallow the name beside a club."""
    return fold(text) in snapshot.derived(club_names) and is_club(snapshot, text)
