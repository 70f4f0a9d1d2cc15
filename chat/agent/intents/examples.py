"""Training examples, drawn from the patterns in questions/."""

import hashlib
import math
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from chat.agent.intents.features import split_words

FILL_INS = Path(__file__).with_name("fill_ins.txt")
FILES = sorted(Path(__file__).with_name("questions").glob("*.txt"))
SENTENCES = Path(__file__).with_name("questions") / "sentences.txt"
CHOICE = re.compile(r"(?<!\\)\(((?:\\.|[^()\\])*)\)")
CAPITALS = re.compile(r"\b[A-Z]{3,}\b")
MIN_DRAWS, MAX_DRAWS = 8, 28
OPENER_SHARE, CLOSER_SHARE, DROPPED_WORD_SHARE = 0.2, 0.15, 0.25
SYNONYM_SHARE = 0.3


class Pattern(NamedTuple):
    intent: str
    text: str


class Example(NamedTuple):
    intent: str
    words: list[str]


def read_patterns(*paths: Path) -> Iterator[Pattern]:
    """Each line, under the latest [heading]."""
    heading = ""
    for path in paths:
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                heading = line.strip("[]")
            elif line and not line.startswith("#"):
                yield Pattern(heading, line)


@cache
def list_fill_ins(name: str) -> list[str]:
    return [text for heading, text in read_patterns(FILL_INS) if heading == name]


@cache
def list_synonyms() -> dict[str, list[str]]:
    return {
        word: others for word, *others in (line.split("|") for line in list_fill_ins("SYNONYMS"))
    }


def digest_files() -> str:
    sources = (FILL_INS, *FILES, Path(__file__).with_name("features.py"))
    texts = (path.read_text(encoding="utf-8") for path in sources)
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:16]


def draw_examples(patterns: list[Pattern], random: Random) -> Iterator[Example]:
    """More from a pattern that has more wordings."""
    for intent, text in patterns:
        wordings = math.prod(choice.count("|") + 1 for choice in CHOICE.findall(text))
        for _ in range(min(MAX_DRAWS, MIN_DRAWS + text.count("|") + wordings // 10)):
            yield Example(intent, add_noise(draw_words(text, random), random))


def draw_words(pattern: str, random: Random) -> list[str]:
    def expand(text: str) -> str:
        chosen = CHOICE.sub(lambda found: random.choice(found[1].split("|")), text)
        return CAPITALS.sub(fill_in, chosen)

    def fill_in(found: re.Match[str]) -> str:
        options = list_fill_ins(found[0])
        return expand(random.choice(options)) if options else found[0]

    return split_words(expand(pattern))


def add_noise(words: list[str], random: Random) -> list[str]:
    """Synonyms, word dropout and small talk, so that no one word or position is relied on."""
    synonyms, varied = list_synonyms(), []
    for word in words:
        is_replaced = word in synonyms and random.random() < SYNONYM_SHARE
        varied += random.choice(synonyms[word]).split() if is_replaced else [word]
    words = varied
    if len(words) > 4 and random.random() < DROPPED_WORD_SHARE:
        words.remove(random.choice([word for word in words if not word.isupper()] or words))
    opener = draw_words("OPENER", random) if random.random() < OPENER_SHARE else []
    closer = draw_words("CLOSER", random) if random.random() < CLOSER_SHARE else []
    return opener + words + closer
