"""Where a figure stands in the facts, if it does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from chat.figures.claims import Claim, Subjects, kinds_of
from chat.figures.facts import Fact
from chat.figures.measures import agree
from fpldata.snapshot import grouped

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


def rows_of(claims: Sequence[Claim], answer: str) -> list[list[Claim]]:
    """The claims in order, with those of a bare list such as "7, 14, 6 and 7" together."""
    rows = [[claim] for claim in claims[:1]]
    for before, claim in pairwise(claims):
        if answer[before.figure.end : claim.figure.start].rstrip("-−") in (", ", " and "):
            rows[-1].append(claim)
        else:
            rows.append([claim])
    return rows


def stated_together(row: list[Claim], facts: Sequence[Fact]) -> list[Source | None]:
    """A list is of one thing, so its figures come from the one field that explains most."""
    if len(row) < 3 or not facts or not all(claim.figure.text[-1].isdigit() for claim in row):
        return [stated(claim, facts) for claim in row]
    fields = grouped(facts, lambda fact: fact.place.path).values()
    readings = ([stated(claim, field) for claim in row] for field in fields)
    return max(readings, key=lambda found: sum(map(bool, found)))


def stated(claim: Claim, facts: Sequence[Fact]) -> Source | None:
    figure = claim.figure
    if figure.score:
        return score_source(figure.score, facts)
    fitting = [fact for fact in facts if figure.fits(fact.value) and not fact.score]
    fitting = [fact for fact in fitting if is_likely_meant(fact, claim)]
    found = min(bearing_on(claim, fitting), key=lambda fact: distance(fact, claim), default=None)
    return Source(found, str(found)) if found else None


def is_likely_meant(fact: Fact, claim: Claim) -> bool:
    """Small whole numbers are everywhere, so some sources need the sentence to point at them."""
    if fact.quote and fact.measures == {"difficulty"}:
        return bool(FIXTURE_TALK.search(claim.sentence))
    rounded = claim.figure.text.isdigit() and isinstance(fact.value, float)
    return not rounded or bool(ESTIMATE_TALK.search(claim.sentence))


def score_source(score: list[str], facts: Sequence[Fact]) -> Source | None:
    """In either order, since "lost 2-1" and "L 1-2" are the same result."""
    return next((Source(fact, str(fact)) for fact in facts if fact.score == score), None)


def bearing_on(claim: Claim, facts: Sequence[Fact]) -> list[Fact]:
    measures = claim.figure.measures
    return [fact for fact in facts if agree(measures, fact.measures) and belongs(fact, claim)]


def belongs(fact: Fact, claim: Claim) -> bool:
    if party := fact.place.party:
        # "Isak → Thiago frees £2.7m" needs both, but "that frees £2.7m" needs neither.
        needed = 2 if "→" in claim.sentence else 1
        return len(party & claim.players) >= min(needed, len(claim.players))
    return is_about(fact, claim.about) if fact.place.owners else not claim.pinned


def is_about(fact: Fact, about: Subjects) -> bool:
    owners = fact.place.owners
    if not owners or not about or not owners.isdisjoint(about):
        return True
    if kinds_of(owners) & kinds_of(about):
        return False
    # "You" are a row of a league's table, and "his side" is a player's club.
    return any(o.kind == "manager" or o.name in {s.club for s in about} for o in owners)


def distance(fact: Fact, claim: Claim) -> tuple[bool, bool, float]:
    figure = claim.figure
    unrelated = fact.measures.isdisjoint(figure.measures)
    return fact.place.owners.isdisjoint(claim.about), unrelated, abs(fact.value - figure.value)
