"""Typed lists of names, with or without separators."""

import re
from collections import ChainMap
from collections.abc import Callable, Container
from functools import cache, partial
from itertools import islice
from typing import Any

from fpldata.names.clubs import club_names, find_club
from fpldata.names.found import NameMatch
from fpldata.names.index import NameIndex
from fpldata.names.players import find_player
from fpldata.names.spelling import fold
from fpldata.snapshot import Snapshot

SEPARATOR = re.compile(
    r"[,;/|+&>\n→]|\s[-–—]+\s|->|(?<![\w'’.-])(?:vs?\.?|versus|or|and|to|for|with)(?![\w'’-])",
    re.IGNORECASE,
)
WORD = re.compile(r"\([^()]*\)|[^\s()]+")
LONGEST_NAME_WORDS = 5
# A guess holds the event loop for a millisecond or two.
MAX_GUESSES = 45

Finder = Callable[[str], NameMatch[Any]]


def split_names(snapshot: Snapshot, text: str) -> list[str]:
    """ "joao pedro van dijk, saka" is three names. Those that fit nobody are kept, as typed."""
    index, clubs = snapshot.derived(NameIndex), snapshot.derived(club_names)

    def find(name: str) -> NameMatch[Any]:
        # "Man City" stays whole, for the caller to say that it is a club.
        is_club = " " in name and fold(name) in clubs
        return find_club(snapshot, name) if is_club else find_player(snapshot, name)

    return NameListSplitter(find, ChainMap[str, Any](index.names, clubs)).split(text)


def split_clubs(snapshot: Snapshot, text: str) -> list[str]:
    find = partial(find_club, snapshot)
    whole = find(text)  # "Brighton and Hove Albion"
    if whole.match and not whole.guessed:
        return [text.strip()]
    return NameListSplitter(find, snapshot.derived(club_names)).split(text)


class NameListSplitter:
    def __init__(self, find: Finder, known: Container[str]) -> None:
        self.find = cache(find)
        self.known = known  # Folded names, which are found with no search.
        self.guesses: set[str] = set()

    def split(self, text: str) -> list[str]:
        parts = [self.words_in(part) for part in SEPARATOR.split(text)]
        self.guesses = self.worth_guessing(parts)
        return [name for words in parts for name in self.cut(words)]

    def is_known(self, name: str) -> bool:
        return fold(name) in self.known

    def words_in(self, part: str) -> list[str]:
        """ "Gibbs-White" is one word, and "Saka-Palmer" two."""
        words: list[str] = []
        for word in WORD.findall(part):
            halves = word.split("-")
            parted = not self.is_known(word) and all(map(self.is_known, halves))
            words += halves if parted else [word]
        return [word for word in words if re.search(r"\w", word)]

    def worth_guessing(self, parts: list[list[str]]) -> set[str]:
        """What stands between separators is likeliest to be a name, and then the shortest runs."""
        runs = [words for words in parts if 0 < len(words) <= LONGEST_NAME_WORDS]
        for length in range(1, LONGEST_NAME_WORDS + 1):
            runs += [w[at : at + length] for w in parts for at in range(len(w) - length + 1)]
        doubtful = (name for name in dict.fromkeys(map(" ".join, runs)) if not self.is_known(name))
        return set(islice(doubtful, MAX_GUESSES))

    def cut(self, words: list[str]) -> list[str]:
        """The cheapest way to cut the words into names, where each name and doubt has a cost."""
        best: list[tuple[float, list[str]]] = [(0, [])]
        for end in range(1, len(words) + 1):
            cuts = []
            for start in range(max(0, end - LONGEST_NAME_WORDS), end):
                name = " ".join(words[start:end])
                cost, names = best[start]
                cuts.append((cost + self.cost(name, end - start), [*names, name]))
            best.append(min(cuts))
        return best[-1][1]

    def cost(self, name: str, word_count: int) -> float:
        if self.is_known(name):
            return cost_of(self.find(name), word_count)
        found = self.find(name) if name in self.guesses else NameMatch()
        # "gabriel jesus joao pedro" is not Gabriel and João Pedro Junqueira de Jesus.
        return cost_of(found, word_count) + (0.01 if found.match else 0)


def cost_of(found: NameMatch[Any], word_count: int) -> float:
    if found.match:
        # "james travers" is two names spelt right before it is James Trafford spelt wrong.
        return 0.9 + 0.6 * word_count if found.guessed else 1
    # Dear enough that "salah saka" is two names, and cheap enough that "harry kane" is one.
    return 2.5 if found.ambiguous else 2 + 1.2 * (word_count - 1)
