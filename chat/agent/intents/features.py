"""A question as a bag of word and character n-grams. Its names have been masked already."""

import math
import re
from functools import lru_cache
from itertools import pairwise

from anyascii import anyascii

from fpldata.names.context import CLUB, PLAYER
from fpldata.names.positions import POSITION_WORDS
from fpldata.parsing.chips import CHIP
from fpldata.parsing.gameweeks import WEEK

WORD = re.compile(r"g2g|h2h|3xc|\d+(?:\.\d+)?|[A-Za-z]+|[>%+:(,]|-(?= ?[48]\b)")
CHIP_NAME = re.compile(rf"\b(?:{CHIP})s?\b")
MAX_WORDS = 80
SKIP_WINDOW = 5
# How much each kind of feature counts, before the whole is scaled to unit length.
WORD_WEIGHT, PAIR_WEIGHT, SKIP_WEIGHT, LETTERS_WEIGHT = 1.0, 0.5, 0.25, 0.4


def split_words(masked_text: str) -> list[str]:
    return WORD.findall(re.sub("['`]", "", anyascii(masked_text)))[:MAX_WORDS]


def extract_features(words: list[str]) -> dict[str, float]:
    kinds = [word_kind(word) for word in CHIP_NAME.sub("CHIP", " ".join(words)).split()]
    features = {gram: LETTERS_WEIGHT for word in words for gram in letter_grams(word)}
    for at, first in enumerate(kinds):
        features |= {f"{first}~{later}": SKIP_WEIGHT for later in kinds[at + 1 : at + SKIP_WINDOW]}
    features |= {f"{a} {b}": PAIR_WEIGHT for a, b in pairwise(["^", *kinds, "$"])}
    features |= dict.fromkeys([*kinds, *(word for word in words if word.isalpha())], WORD_WEIGHT)
    features[f"{min(words.count(PLAYER), 4)} players"] = WORD_WEIGHT
    features[f"{min(words.count(CLUB), 2)} clubs"] = PAIR_WEIGHT
    length = math.hypot(*features.values())
    return {feature: value / length for feature, value in features.items()}


@lru_cache(maxsize=8192)
def word_kind(word: str) -> str:
    """What is learnt of one number, position or word for a week then holds for the others."""
    if re.fullmatch(r"[\d.]+", word):
        return "PRICE" if "." in word else "ID" if len(word) > 4 else "NUMBER"
    if re.fullmatch(rf"(?![db]gw|round){WEEK}s?|weekend", word):
        return "WEEK"
    return "POSITION" if word in POSITION_WORDS else word


@lru_cache(maxsize=8192)
def letter_grams(word: str) -> list[str]:
    """These carry a meaning over to other forms and spellings of a word."""
    padded = f"<{word}>" if word.islower() and len(word) > 3 else ""
    return [f"#{padded[at : at + n]}" for n in (4, 5) for at in range(len(padded) - n + 1)]
