"""How typed words are compared: folded to plain letters, and forgiven their slips."""

import re
from functools import lru_cache

from anyascii import anyascii
from rapidfuzz.distance import OSA

# More than the longest full name, club and position together. A search costs by the letter.
MAX_LETTERS = 60

SOUNDS_ALIKE = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r"ph", "f"),
        (r"(?<=[^aeiou])h|h$", ""),
        (r"dg", "g"),
        (r"[cq]", "k"),
        (r"z", "s"),
        (r"y", "i"),
        (r"w", "v"),
        (r"(.)\1+", r"\1"),
    ]
]


def words_of(text: str) -> list[str]:
    """Lower-case ASCII words. Ø, ß, ı and đ are spelt out, which Unicode's own folding skips."""
    plain = re.sub(r"['`]s\b|['`]", "", anyascii(text).lower())
    return re.findall(r"[a-z0-9]+", plain)


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """The same for "Gibbs-White", "gibbs white" and "GIBBSWHITE"."""
    return "".join(words_of(text))


@lru_cache(maxsize=8192)
def phonetic_key(word: str) -> str:
    """The same for spellings that are said alike, such as "haland" and "haaland"."""
    for pattern, plain in SOUNDS_ALIKE:
        word = pattern.sub(plain, word)
    return word


def edit_distance(typed: str, name: str) -> int:
    """Letters dropped, added, changed or swapped."""
    return OSA.distance(typed, name)


def is_misspelling(typed: str, name: str) -> bool:
    """Loose enough for a word that has others beside it to confirm it."""
    longest = max(len(typed), len(name))
    allowed = 2 if longest >= 7 else 1
    return longest >= 4 and (
        edit_distance(typed, name) <= allowed or phonetic_key(typed) == phonetic_key(name)
    )
