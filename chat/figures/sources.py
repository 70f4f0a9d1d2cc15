"""Where a figure could have come from: a fact, or a simple sum or difference of facts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

from chat.figures.claims import Claim, Subjects, kinds_of
from chat.figures.facts import Fact, Place
from chat.figures.measures import MONEY, agree
from chat.figures.numbers import SPELT

# Among a few hundred facts some pair makes any number, so arithmetic needs a word that asks for it.
DIFFERENCE = re.compile(
    r"\b(?:more|less|fewer|ahead|behind|gap|cheaper|dearer|extra|gain\w*|lead\w*|trail\w*|by|clear"
    r"|sav\w+|free\w* up|frees|leav\w+|left|spare|short|up|down|above|below|better|worse|higher"
    r"|lower|edge\w*|between|separat\w+|apart|difference|net|after|\w+perform\w*|los\w+|adds?"
    r"|than|off|profit|margin|costs? you|to spend)\b|\+\d",
    re.I,
)
SUM = re.compile(
    r"\b(?:total\w*|combin\w+|together|between them|pair|both|plus|with|budget|spend|xgi"
    r"|involvements?|contributions|returns|three|trio|bench)\b",
    re.I,
)
WINDOW = re.compile(rf"\b(?:last|next|past|first|in|over) (\d\d?|{'|'.join(SPELT)})\b", re.I)
WHOLE_RUN = re.compile(r"\b(?:last|next|past|recent\w*|over|across|averag\w+|total\w*|run)\b", re.I)
MEASURE_PAIRS = [("goals", "assists"), ("xg", "xa"), ("goals", "xg"), ("assists", "xa")]
SUMS_OF = {"involvements": {"goals", "assists"}, "xgi": {"xg", "xa"}}


@dataclass(frozen=True)
class Source:
    fact: Fact  # Made up, for a sum or a difference.
    text: str


def describe(fact: Fact) -> str:
    return f"{fact.place.label} {fact.shown}"


class Sources:
    def __init__(self, facts: Sequence[Fact], named: Subjects) -> None:
        self.facts = facts
        self.named = named
        self.quoted: list[Fact] = []  # What the answer has already said, and we have found.

    def find(self, claim: Claim) -> Source | None:
        figure = claim.figure
        if figure.score:
            return self._score(claim)
        for source in self._candidates(claim):
            if figure.fits(source.fact.value) and not source.fact.score:
                self.quoted.append(source.fact)
                return source
        return None

    def _score(self, claim: Claim) -> Source | None:
        """A result in either order, or else a range, such as "2-3 points", that a fact lies in."""
        low, high = map(int, claim.figure.score or ())
        for fact in self.facts:
            if fact.score == claim.figure.score:
                return Source(fact, describe(fact))
        goals = [fact for fact in self.facts if "goals" in fact.measures]
        for home, away in pairwise(goals):
            same_match = home.place.owners == away.place.owners
            if same_match and sorted([home.value, away.value]) == [low, high]:
                return Source(home, f"{describe(home)}, {away.place.path[-1]} {away.shown}")
        return None

    def _candidates(self, claim: Claim) -> Iterator[Source]:
        measures = claim.figure.measures
        measured = [fact for fact in self.facts if agree(measures, fact.measures)]
        own = [fact for fact in measured if is_about(fact, claim.about)]
        fitting = [fact for fact in own if claim.figure.fits(fact.value)]
        for fact in sorted(fitting, key=lambda fact: closeness(fact, claim)):
            yield Source(fact, describe(fact))
        if WHOLE_RUN.search(claim.sentence) or WINDOW.search(claim.sentence):
            yield from runs_of(own, claim.sentence)
        signs = [sign for sign, cue in ((-1, DIFFERENCE), (1, SUM)) if cue.search(claim.sentence)]
        for first, second in self._pairs(claim, own, measured) if signs else ():
            for sign in signs:
                if claim.figure.fits(first.value + sign * second.value):
                    yield combined(first, second, sign)

    def _pairs(
        self, claim: Claim, own: list[Fact], measured: list[Fact]
    ) -> Iterator[tuple[Fact, Fact]]:
        measures = claim.figure.measures
        said = [fact for fact in self.quoted if agree(measures, fact.measures)]
        yield from (p for p in combinations(reversed(said), 2) if agree(*(f.measures for f in p)))
        # The same field of two whom the answer names, item by item if it is a list.
        theirs = by_place([f for f in measured if is_about(f, self.named)])
        for place, ours in by_place(own).items():
            for other, others in theirs.items():
                if other.path[-1] == place.path[-1] and other != place:
                    yield from zip(ours[:1], others[:1], strict=True)
        if MONEY in measures:
            money = [f for f in measured if MONEY in f.measures and is_about(f, self.named)]
            yield from ((ours, other) for ours in said + own for other in money if ours != other)
        yield from self._related(claim)

    def _related(self, claim: Claim) -> Iterator[tuple[Fact, Fact]]:
        """One subject's goals and assists, goals and xG, and the like."""
        wanted = set(claim.figure.measures).union(
            *(SUMS_OF.get(measure, ()) for measure in claim.figure.measures)
        )
        own = [f for f in self.facts if f.place.owners and is_about(f, claim.about)]
        for left, right in MEASURE_PAIRS:
            if wanted & {left, right}:
                for first in (fact for fact in own if left in fact.measures):
                    for second in (fact for fact in own if right in fact.measures):
                        if first.place.owners == second.place.owners:
                            yield first, second


def is_about(fact: Fact, about: Subjects) -> bool:
    owners = fact.place.owners
    if not owners or not about or not owners.isdisjoint(about):
        return True
    if kinds_of(owners) & kinds_of(about):
        return False
    # "You" are a row of a league's table, and "his side" is a player's club.
    return any(o.kind == "other" or o.name in {s.club for s in about} for o in owners)


def closeness(fact: Fact, claim: Claim) -> tuple[bool, bool, float]:
    figure = claim.figure
    unrelated = fact.measures.isdisjoint(figure.measures)
    return fact.place.owners.isdisjoint(claim.about), unrelated, abs(fact.value - figure.value)


def by_place(facts: list[Fact]) -> dict[Place, list[Fact]]:
    series = defaultdict(list)
    for fact in facts:
        if not fact.quote:
            series[fact.place].append(fact)
    return series


def combined(first: Fact, second: Fact, sign: int) -> Source:
    first, second = sorted([first, second], key=lambda fact: -fact.value)
    value = first.value + sign * second.value
    text = f"{describe(first)}, {'plus' if sign > 0 else 'less'} {describe(second)}"
    return Source(Fact(first.place, value, first.measures), text)


def runs_of(facts: list[Fact], sentence: str) -> Iterator[Source]:
    """Totals and averages over a list of matches or gameweeks, or over its first or last few."""
    said = [word.lower() for word in WINDOW.findall(sentence)]
    lengths = [SPELT.index(word) + 2 if word in SPELT else int(word) for word in said]
    for place, series in by_place(facts).items():
        values = [fact.value for fact in series]
        ends = [part for n in lengths if n for part in (values[:n], values[-n:])]
        for part in [*ends, values] if len(values) > 1 else ():
            listed = ", ".join(f"{value:g}" for value in part)
            for how, value in (("total", sum(part)), ("average", sum(part) / len(part))):
                fact = Fact(place, value, series[0].measures)
                yield Source(fact, f"{place.label}, the {how} of {listed}")
