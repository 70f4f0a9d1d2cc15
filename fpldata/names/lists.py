"""Typed lists of names, with or without separators."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from fpldata.names.clubs import club_names, find_club
from fpldata.names.found import Found
from fpldata.names.players import find_player
from fpldata.names.spelling import fold
from fpldata.snapshot import Snapshot

SEPARATOR = re.compile(
    r"[,;/|+&>\n→]|\s[-–—]+\s|->|(?<![\w'’.-])(?:vs?\.?|versus|or|and|to|for|with)(?![\w'’-])",
    re.IGNORECASE,
)
WORD = re.compile(r"\([^()]*\)|[^\s()]+")
LONGEST_NAME_WORDS = 5


Finder = Callable[[str], Found[Any]]


def split_names(snapshot: Snapshot, text: str) -> list[str]:
    """ "joao pedro van dijk, saka" is three names. Those that fit nobody are kept, as typed."""

    def find(name: str) -> Found[Any]:
        # "Man City" stays whole, for the caller to say that it is a club.
        is_club = " " in name and fold(name) in snapshot.derived(club_names)
        return find_club(snapshot, name) if is_club else find_player(snapshot, name)

    return split(find, text)


def split_clubs(snapshot: Snapshot, text: str) -> list[str]:
    find = partial(find_club, snapshot)
    whole = find(text)  # "Brighton and Hove Albion"
    return [text.strip()] if whole.match and not whole.guessed else split(find, text)


def split(find: Finder, text: str) -> list[str]:
    parts = ([w for w in WORD.findall(p) if re.search(r"\w", w)] for p in SEPARATOR.split(text))
    return [name for words in parts for name in split_words(find, words)]


def split_words(find: Finder, words: list[str]) -> list[str]:
    """The cheapest way to cut the words into names, where each name and each doubt has a cost."""
    best: list[tuple[float, list[str]]] = [(0, [])]
    for end in range(1, len(words) + 1):
        cuts = []
        for start in range(max(0, end - LONGEST_NAME_WORDS), end):
            name = " ".join(words[start:end])
            cost, names = best[start]
            cuts.append((cost + cost_of(find(name), end - start), [*names, name]))
        best.append(min(cuts))
    return best[-1][1]


def cost_of(found: Found[Any], word_count: int) -> float:
    if found.match:
        # "james travers" is two names spelt right before it is James Trafford spelt wrong.
        return 0.9 + 0.6 * word_count if found.guessed else 1
    # Dear enough that "salah saka" is two names, and cheap enough that "harry kane" is one.
    return 2.5 if found.ambiguous else 2 + 1.2 * (word_count - 1)
