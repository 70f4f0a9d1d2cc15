"""How typed words can fit the name of a league, a team or a manager."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

from fpldata.names.spelling import is_misspelling, words_of

Likeness = Callable[[str, str], bool]

spelt = lru_cache(maxsize=4096)(words_of)


def is_same(typed: str, name: str) -> bool:
    return bool(spelt(typed)) and "".join(spelt(typed)) == "".join(spelt(name))


def has_words(alike: Likeness, typed: str, name: str) -> bool:
    found = [any(alike(one, word) for word in spelt(name)) for one in spelt(typed)]
    return bool(found) and all(found)


def is_short_for(typed: str, word: str) -> bool:
    """ "Dave" for David and "Andy" for Andrew, as well as "fam" for Family."""
    return typed == word or (
        typed.isalpha() and word.startswith(re.sub(r"(?<=...)(?:ie|e|y|s)$", "", typed))
    )


def is_slip_for(typed: str, word: str) -> bool:
    """A number that differs is another number."""
    return typed == word or (typed.isalpha() and is_misspelling(typed, word))


# From the strictest. The first that fits anything decides.
LIKENESSES: tuple[Likeness, ...] = (
    is_same,
    *(partial(has_words, alike) for alike in (str.__eq__, is_short_for, is_slip_for)),
)
