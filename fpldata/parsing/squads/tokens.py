"""The words of a pasted squad: which are names, clubs, positions and labels. The rest is prose."""

import re
from collections import ChainMap, Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from fpldata.names import fold, is_club, split_names
from fpldata.names.clubs import club_names
from fpldata.names.fuzzy import starting_with
from fpldata.names.index import Kind, NameIndex
from fpldata.names.stopwords import is_common
from fpldata.parsing.chips import CHIP
from fpldata.parsing.cursor import Cursor, ParseError, Token
from fpldata.parsing.gameweeks import GAMEWEEK
from fpldata.parsing.money import FREE, take_bank
from fpldata.parsing.names import NAME, take_names
from fpldata.parsing.positions import POSITION
from fpldata.parsing.words import any_of
from fpldata.snapshot import Snapshot

# Looking a word up holds the event loop, and guessing at one that nobody bears holds it longest.
MAX_NAME_WORDS = 120
MAX_UNKNOWN_WORDS = 30

CLUB, CAPTAIN, VICE = "club", "captain", "vice"
JARGON = any_of("xi pos xp ev tsb ovr lineup starters")
NOISE = rf"https?://\S+|\([ha]\)|{GAMEWEEK}|{FREE}|(?!tc\b)(?:{CHIP})|{JARGON}"
STRUCK_OUT = r"~~[^~\n]{1,40}~~|\([^(),\n]{1,30} (?:out|sold)\)"
REFERENCE = r"#\d{4,12}"
LABELS = {
    VICE: r"vice(?:[ -]?cap(?:tain)?)?|vc|v(?!\.)",
    CAPTAIN: r"captain|capt?|tc|c(?!\.)",
    "bench": r"bench|subs?|substitutes|reserves",
    "position": POSITION,
}
# Copying from a page runs its cells together: "ARSMID", "ArsenalMID", "Raya5.5", "1Raya".
RUN_TOGETHER = re.compile(
    r"(?:(?<=\b[A-Z]{3})|(?<=[a-z]))(?=(?:GKP|DEF|MID|FWD)\b)"
    r"|(?<=[a-z]{3})(?=\d)|(?<=\d)(?=[A-Z][a-z]{2})"
)
HYPHENATED = re.compile(r"\b[\w'’.]{1,30}(?:-[\w'’.]{1,30})+")
CUT_SHORT = r"(?:[^\W\d][\w'.-]{0,30} ){0,2}[^\W\d](?:\w|['.-](?=\w)){0,30}-? ?(?:\.{2,3}|…)"


def open_cursor(snapshot: Snapshot, text: str) -> Cursor:
    names = snapshot.derived(NameIndex).names
    text = RUN_TOGETHER.sub(",", text.replace("©", "(c)"))
    # A hyphen may join one name, or part several: "Saka-Gibbs-White-Rice".
    return Cursor(
        HYPHENATED.sub(lambda w: w[0] if fold(w[0]) in names else w[0].replace("-", " "), text)
    )


def tokenize(cursor: Cursor, snapshot: Snapshot) -> list[Token]:
    for opponent in cursor.take_all(r"[a-z]{3}(?= ?\([ha]\))"):
        if opponent[0] not in snapshot.derived(club_names):
            cursor.give_back(*opponent.span())  # Eze (H)
    take_bank(cursor)  # Its words can be names: "cash in the bank".
    cursor.take_all(NOISE)
    cursor.take_all(STRUCK_OUT)
    require_few_names(snapshot, cursor.rest)
    tokens = cursor.take_tokens(NAME, REFERENCE) + list(take_cut_names(cursor, snapshot))
    tokens += take_labels(cursor, snapshot)
    tokens += [Token(*m.span(), m[0], m[0]) for m in re.finditer("[():]", cursor.rest)]
    for token in take_names(cursor, snapshot, split_names_and_clubs, MAX_UNKNOWN_WORDS):
        tokens.append(token._replace(kind=CLUB) if spells_club(snapshot, token.text) else token)
    return sorted(tokens)


def require_few_names(snapshot: Snapshot, text: str) -> None:
    index = snapshot.derived(NameIndex)
    known = ChainMap[str, Any](index.names, index.by_word, snapshot.derived(club_names))
    words = Counter(re.findall(rf"{REFERENCE}|\w+", text))
    if (
        sum(n for word, n in words.items() if word[0] == "#" or fold(word) in known)
        > MAX_NAME_WORDS
    ):
        raise ParseError(f"That is over {MAX_NAME_WORDS} words of names. Give one squad.")


def take_cut_names(cursor: Cursor, snapshot: Snapshot) -> Iterator[Token]:
    """Names that a narrow screen has cut, as "Calvert-Le…", but not prose that trails off…"""
    names = snapshot.derived(NameIndex)
    for found in cursor.take_all(CUT_SHORT):
        cursor.give_back(*found.span())
        for word in re.finditer(r"\S+", found[0]):
            start = found.start() + word.start()
            typed = cursor.typed[start : found.end()]
            if not is_common(fold(typed)) and starting_with(names, fold(typed)):
                cursor.mark(start, found.end())
                yield Token(start, found.end(), NAME, typed)
                break


def take_labels(cursor: Cursor, snapshot: Snapshot) -> Iterator[Token]:
    """Somebody can be called Keeper, and the C of "C Wilson" is no armband."""
    index = snapshot.derived(NameIndex)
    for kind, pattern in LABELS.items():
        for token in cursor.take_tokens(kind, pattern):
            after = cursor.typed[token.end : token.end + 30]
            is_name = index.kind_of(fold(token.text)) == Kind.SHOWN and not after.startswith(":")
            if is_name or is_initial(snapshot, token.text, after):
                cursor.give_back(token.start, token.end)
            else:
                yield token


def is_initial(snapshot: Snapshot, letter: str, after: str) -> bool:
    surname = re.match(r" (\w+)", after) if len(letter) == 1 else None
    bearers = snapshot.derived(NameIndex).names.get(fold(surname[1]), ()) if surname else ()
    return any(fold(snapshot.players[i].first_name)[:1] == letter.lower() for i in bearers)


def split_names_and_clubs(snapshot: Snapshot, text: str) -> list[str]:
    """Clubs are picked out first, and must be spelt right, or a guess could swallow a name."""
    index, parts = snapshot.derived(NameIndex), []
    words = re.findall(r"[^\s,()]+|,", re.sub(r"(?i)(?:[,()]|\band\b)[,() ]*", ",", text))
    while words:
        length = next((n for n in (3, 2, 1) if spells_club(snapshot, " ".join(words[:n]))), 0)
        parts.append(f",{' '.join(words[:length])}," if length else words[0])
        words = words[length or 1 :]
    spaced = (a + ("," if are_apart(index, a, b) else " ") for a, b in pairwise([*parts, ""]))
    return split_names(snapshot, "".join(spaced))


def are_apart(index: NameIndex, word: str, following: str) -> bool:
    """Both are spelt right and nobody bears both, as in "James Travers" or "Bruno G. Beto"."""
    first, second = (index.by_word.get(fold(each)) for each in (word, following))
    together = fold(word + following) in index.names or len(word) == 1
    return bool(first and second and first.isdisjoint(second) and not together)


def spells_club(snapshot: Snapshot, text: str) -> bool:
    return (
        "," not in text and fold(text) in snapshot.derived(club_names) and is_club(snapshot, text)
    )
