"""Where a figure stands in the facts, if it does."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf

from chat.figures.claims import Claim, Subjects, kinds_of
from chat.figures.facts import Fact
from chat.figures.measures import agree
from chat.figures.numbers import Figure
from fpldata.snapshot import grouped

RULES_TOOL = "get_rules"
FIXTURE_TALK = re.compile(r"fixture|difficult|fdr|rate|\b(?:run|home|away)\b|\([HA]\)", re.I)
ESTIMATE_TALK = re.compile(
    r"expect|project|forecast|\bx[a-z]{1,3}\b|averag|about|around|nearly|roughly|almost|\bover\b"
    r"|form|gain|\bper\b|\ba (?:game|match|week)|\bnext\b|difficult|fdr|hit",
    re.I,
)


@dataclass(frozen=True)
class Source:
    fact: Fact  # Made up, for a sum or a difference.
    text: str


class FactIndex:
    """Facts sorted by value, so that a figure finds those that fit it by binary search."""

    def __init__(self, facts: list[Fact]) -> None:
        self.facts = facts
        self._sorted = sorted((abs(f.value), i) for i, f in enumerate(facts) if not f.score)
        self._by_score = grouped((fact for fact in facts if fact.score), lambda fact: fact.score)

    def fitting(self, figure: Figure) -> list[Fact]:
        """In the order given, which has the latest look-up first."""
        if figure.score:
            return self._by_score.get(figure.score, [])
        spans = [
            [bisect(self._sorted, (low, -1)), bisect(self._sorted, (high, inf))]
            for low, high in figure.ranges
        ]
        indices = {index for start, end in spans for _, index in self._sorted[start:end]}
        return [self.facts[i] for i in sorted(indices) if figure.fits(self.facts[i].value)]


def group_into_lists(claims: Sequence[Claim], answer: str) -> list[list[Claim]]:
    """The claims in order, with those of a bare list such as "7, 14, 6 and 7" together."""
    rows = [[claim] for claim in claims[:1]]
    for before, claim in pairwise(claims):
        if answer[before.figure.end : claim.figure.start].rstrip("-−") in (", ", " and "):
            rows[-1].append(claim)
        else:
            rows.append([claim])
    return rows


def find_list_sources(row: list[Claim], index: FactIndex) -> list[Source | None]:
    """A list is of one thing, so its figures come from the one field that explains most."""
    if len(row) < 3 or not all(claim.figure.text[-1].isdigit() for claim in row):
        return [find_source(claim, index.fitting(claim.figure)) for claim in row]
    readings = []
    for claim in row:
        fields = grouped(index.fitting(claim.figure), lambda fact: fact.path.fields)
        sources = {name: find_source(claim, facts) for name, facts in fields.items()}
        readings.append({name: source for name, source in sources.items() if source})
    counts = Counter(path for reading in readings for path in reading)
    best = max(counts, key=counts.__getitem__, default=())
    return [reading.get(best) for reading in readings]


def find_source(claim: Claim, fitting: list[Fact]) -> Source | None:
    """The likeliest source among the facts whose value fits the figure."""
    if not claim.figure.score:
        fitting = [fact for fact in filter_relevant(claim, fitting) if is_likely_meant(fact, claim)]
    found = min(fitting, key=lambda fact: rank_source(fact, claim), default=None)
    return Source(found, str(found)) if found else None


def is_likely_meant(fact: Fact, claim: Claim) -> bool:
    """Small whole numbers are everywhere, so some sources need the sentence to point at them."""
    if fact.quote and fact.measures == {"difficulty"}:
        return bool(FIXTURE_TALK.search(claim.sentence))
    rounded = claim.figure.text.isdigit() and isinstance(fact.value, float)
    return not rounded or bool(ESTIMATE_TALK.search(claim.sentence))


def filter_relevant(claim: Claim, facts: Sequence[Fact]) -> list[Fact]:
    measures = claim.figure.measures
    return [fact for fact in facts if agree(measures, fact.measures) and belongs(fact, claim)]


def belongs(fact: Fact, claim: Claim) -> bool:
    if claim.states_a_rule:
        return fact.path.tool == RULES_TOOL
    if claim.is_impersonal and fact.is_of_a_player:
        return False
    if participants := fact.path.participants:
        # "Isak → Thiago frees £2.7m" needs both, but "that frees £2.7m" needs neither.
        needed = 2 if "→" in claim.sentence else 1
        return len(participants & claim.players) >= min(needed, len(claim.players))
    return is_about(fact, claim.about) if fact.path.owners else not claim.pinned


def is_about(fact: Fact, about: Subjects) -> bool:
    owners = fact.path.owners
    if not owners or not about or not owners.isdisjoint(about):
        return True
    if kinds_of(owners) & kinds_of(about):
        return False
    # "You" are a row of a league's table, and "his side" is a player's club.
    return any(o.kind == "manager" or o.name in {s.club for s in about} for o in owners)


def rank_source(fact: Fact, claim: Claim) -> tuple[bool, bool, float]:
    figure = claim.figure
    unrelated = fact.measures.isdisjoint(figure.measures)
    return fact.path.owners.isdisjoint(claim.about), unrelated, abs(fact.value - figure.value)
