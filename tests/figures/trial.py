"""The figure checker against correct answers, and against the same answers made wrong.

A case holds tool results from the demo season and an answer whose true figures are in braces.
The braces and names, not the checker's own reading, decide what is altered.
"""

import json
import random
import re
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from chat.figures.check import check_figures
from chat.tools.calls import Call
from tests.plugins.demo import demo_snapshot

SETS = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.jsonl"))}
BRACED = re.compile(r"\{([^}]*)\}")
ALTERATIONS = 8  # Of each kind, for each answer, at most.


@dataclass
class Tally:
    hits: int = 0
    total: int = 0
    examples: list[str] = field(default_factory=list)

    @property
    def share(self) -> float:
        return self.hits / self.total

    def __str__(self) -> str:
        return f"{self.share:.1%} ({self.hits} of {self.total})"


@dataclass
class Trial:
    marked: Tally = field(default_factory=Tally)  # Figures of correct answers.
    digits: Tally = field(default_factory=Tally)  # Answers with a digit changed, and caught there.
    swaps: Tally = field(default_factory=Tally)  # Answers with two players swapped, and caught.


def trial_of(name: str) -> Trial:
    trial, dice = Trial(), random.Random(name)
    for line in SETS[name].read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        answer = BRACED.sub(r"\1", case["answer"])
        figures = checked(case, answer)
        wrongly = [figure for figure in figures if not figure["checked"]]
        trial.marked.hits += len(wrongly)
        trial.marked.total += len(figures)
        trial.marked.examples += [around(answer, figure["start"]) for figure in wrongly]
        for altered, place in with_a_digit_changed(case["answer"], dice):
            marks = [f for f in checked(case, altered) if not f["checked"]]
            caught = any(mark["start"] <= place < mark["end"] for mark in marks)
            record(trial.digits, caught, around(altered, place))
        for altered, names in with_players_swapped(case["answer"], dice):
            marks = [f for f in checked(case, altered) if not f["checked"]]
            record(trial.swaps, len(marks) > len(wrongly), f"{names} in {case['question']!r}")
    return trial


def checked(case, answer):
    # A case keeps no arguments, and two calls of one tool in it were not the same call.
    calls = [
        Call(call["name"], {"case": n}, result=call["result"])
        for n, call in enumerate(case["calls"])
    ]
    return check_figures(answer, case["question"], calls, demo_snapshot())


def record(tally, caught, example):
    tally.total += 1
    tally.hits += caught
    tally.examples += [] if caught else [example]


def around(text, place):
    return f"{text[max(0, place - 50) : place]}▸{text[place : place + 30]}".replace("\n", " ")


def with_a_digit_changed(braced, dice):
    answer = BRACED.sub(r"\1", braced)
    figures = [
        [figure.start() - 2 * before + digit.start() for digit in re.finditer(r"\d", figure[1])]
        for before, figure in enumerate(BRACED.finditer(braced))
    ]
    figures = [digits for digits in figures if digits]
    for digits in dice.sample(figures, min(ALTERATIONS, len(figures))):
        place = dice.choice(digits)
        other = dice.choice([digit for digit in "0123456789" if digit != answer[place]])
        yield answer[:place] + other + answer[place + 1 :], place


def with_players_swapped(braced, dice):
    """Two names trade places throughout. One at least must be followed by a figure of his."""
    names = sorted({player.name for player in demo_snapshot().players.values()}, key=len)[::-1]
    anyone = re.compile(rf"(?<![\w.-])(?:{'|'.join(map(re.escape, names))})(?![\w-])")
    named = list(anyone.finditer(braced))
    ends = [match.start() for match in named[1:]] + [len(braced)]
    with_figures = {
        match[0]
        for match, end in zip(named, ends, strict=False)
        if re.match(r"[^.\n]*\{", braced[match.end() : end])
    }
    everyone = sorted({match[0] for match in named})
    pairs = [pair for pair in combinations(everyone, 2) if with_figures.intersection(pair)]
    for first, second in dice.sample(pairs, min(ALTERATIONS, len(pairs))):
        trade = {first: second, second: first}
        swapped = anyone.sub(lambda match, trade=trade: trade.get(match[0], match[0]), braced)
        yield BRACED.sub(r"\1", swapped), f"{first}, {second}"
