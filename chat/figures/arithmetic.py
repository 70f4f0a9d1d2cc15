"""The simple arithmetic that a writer may do in their head.

Among a few hundred facts some pair makes any number. So each kind of working needs a word beside
the figure that asks for it, and draws only on what the answer is talking about.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, product

from chat.figures.claims import Claim
from chat.figures.facts import Fact
from chat.figures.measures import MONEY, agree
from chat.figures.sources import Source, filter_relevant, is_about
from fpldata.parsing.gameweeks import WEEK
from fpldata.parsing.numbers import NUMBER, parse_number
from fpldata.snapshot import grouped

DIFFERENCE = re.compile(
    r"\b(?:more|less|fewer|ahead|behind|gap|cheaper|dearer|extra|gain\w*|lead\w*|trail\w*|by|clear"
    r"|sav\w+|free\w* up|frees|leav\w+|left|spare|short|up|down|above|below|better|worse|higher"
    r"|lower|edge\w*|between|separat\w+|apart|difference|net|\w+perform\w*|loses?|add\w*|within|back"
    r"|than|off|profit|margin|costs?|to spend|gives? up|adrift|swing|upgrade|drop\w*)\b|\+£?\d",
    re.I,
)
SUM = re.compile(
    r"\b(?:total\w*|combin\w+|together|between them|pair|both|plus|budget|spend|xgi|in all"
    r"|involvements?|contributions|returns)\b",
    re.I,
)
WINDOW = re.compile(rf"\b(?:last|next|past|first|in|over) ({NUMBER})\b", re.I)
RUN = re.compile(r"\b(?:last|next|past|recent\w*|over|across|total\w*|run|GW\d+[-–]\d+)\b", re.I)
AVERAGE = re.compile(r"\b(?:averag\w+|(?:an?|per) (?:game|match|week|gameweek|start))\b", re.I)
THE_REST = re.compile(r"\b(?:anyone|any other|the next best|the rest|second|third)\b", re.I)
RANGE = re.compile(rf"{WEEK}s? ?(\d\d?)[-–](?:GW)?(\d\d?)", re.I)
RATE = re.compile(r"\b(?:per|every|averag\w+|an? (?:game|match|week|gameweek|start))\b", re.I)
ARMBAND = re.compile(r"\b(?:armband|doubl\w+|tripl\w+|captain\w*)\b", re.I)
NEAREST = 4  # So many of the figures nearest to this one are fresh in the reader's mind.
MAX_PAIRS = 5_000  # The likeliest come first.
# A figure of the first measure may be the sum or the difference of the other two.
MADE_OF = [
    ("involvements", "goals", "assists"),
    ("xgi", "xg", "xa"),
    ("goals", "goals", "xg"),
    ("xg", "goals", "xg"),
    ("assists", "assists", "xa"),
]


def derive_source(claim: Claim, facts: Sequence[Fact], said: Sequence[Fact]) -> Source | None:
    """`said` is what the figures around this one were found to be, the nearest first."""
    if claim.states_a_rule:
        return None
    compared = frozenset() if THE_REST.search(claim.words) else claim.nearby
    facts = [fact for fact in facts if not fact.score and is_about(fact, compared)]
    workings = chain(
        derive_from_pair(claim, facts, said),
        derive_from_series(claim, facts),
        derive_from_captaincy(claim, facts),
        derive_rate(claim, facts, said),
    )
    return next((source for source in workings if claim.figure.fits(source.fact.value)), None)


def derive_from_pair(claim: Claim, facts: list[Fact], said: Sequence[Fact]) -> Iterator[Source]:
    signs = [sign for sign, cue in ((-1, DIFFERENCE), (1, SUM)) if cue.search(claim.words)]
    for pair, sign in product(
        islice(find_pairs(claim, facts, said), MAX_PAIRS) if signs else (), signs
    ):
        smaller, larger = sorted(pair, key=lambda fact: fact.value)
        value = larger.value + sign * smaller.value
        if smaller.value and smaller is not larger and value and claim.figure.fits(value):
            text = f"{larger}, {'plus' if sign > 0 else 'less'} {smaller}"
            yield Source(Fact(larger.path, value, larger.measures), text)


def find_pairs(
    claim: Claim, facts: list[Fact], said: Sequence[Fact]
) -> Iterator[tuple[Fact, Fact]]:
    measures, own = claim.figure.measures, filter_relevant(claim, facts)
    said = [fact for fact in said if agree(measures, fact.measures)]
    yield from (pair for pair in combinations(said[:NEAREST], 2) if are_alike(*pair))
    yield from ((a, b) for a, b in combinations(said, 2) if a.path.fields[-1] == b.path.fields[-1])
    yield from pair_same_field(own, facts)
    for fact in said[:NEAREST]:  # Another plan's, or another week's.
        alike = (f for f in own if not f.path.owners and f.path.fields[-1] == fact.path.fields[-1])
        yield from ((fact, other) for other in alike)
    if MONEY in measures:  # A price, a selling price and the bank all meet.
        money = [fact for fact in facts if MONEY in fact.measures and fact.path.owners]
        yield from product((f for f in (*said[:NEAREST], *own) if MONEY in f.measures), money)
    for whole, left, right in MADE_OF:
        if whole in measures:
            yield from pair_parts(left, right, [f for f in facts if is_about(f, claim.about)])


def are_alike(first: Fact, second: Fact) -> bool:
    """Expected points are not taken from points scored."""
    shared = first.measures & second.measures or not (first.measures and second.measures)
    return bool(shared) and type(first.value) is type(second.value)


def pair_same_field(own: list[Fact], facts: list[Fact]) -> Iterator[tuple[Fact, Fact]]:
    """The same field of two players or clubs. Of a list by gameweek, the coming one."""
    firsts = [row[0] for row in grouped(facts, lambda fact: fact.path).values()]
    by_field = grouped((f for f in firsts if f.path.owners), lambda fact: fact.path.fields)
    for fact in own:
        if any(fact is other for other in by_field.get(fact.path.fields, ())):
            yield from ((fact, other) for other in by_field[fact.path.fields])


def pair_parts(left: str, right: str, facts: list[Fact]) -> Iterator[tuple[Fact, Fact]]:
    for row in grouped(facts, lambda fact: (fact.path.owners, fact.path.fields[:-1])).values():
        yield from product(*([f for f in row if part in f.measures] for part in (left, right)))


def derive_from_series(claim: Claim, facts: list[Fact]) -> Iterator[Source]:
    """The total or average of a list by match or gameweek, or of its first or last few."""
    averaged = bool(AVERAGE.search(claim.words))
    lengths = [parse_number(count.lower()) for count in WINDOW.findall(claim.sentence)]
    lengths += [abs(int(last) - int(first)) + 1 for first, last in RANGE.findall(claim.sentence)]
    if not (averaged or lengths or RUN.search(claim.sentence)):
        return
    numbers = (fact for fact in filter_relevant(claim, facts) if averaged or not fact.quote)
    for path, series in grouped(numbers, lambda fact: fact.path).items():
        values = [fact.value for fact in series]
        ends = [part for n in lengths if n for part in (values[:n], values[-n:])]
        for part in (*ends, values) if len(values) > 1 else ():
            how, value = ("average", sum(part) / len(part)) if averaged else ("total", sum(part))
            text = f"{path.label}, the {how} of {', '.join(f'{item:g}' for item in part)}"
            yield Source(Fact(path, value, series[0].measures), text)


def derive_from_captaincy(claim: Claim, facts: list[Fact]) -> Iterator[Source]:
    if ARMBAND.search(claim.sentence):
        times, how = (3, "tripled") if "tripl" in claim.sentence.lower() else (2, "doubled")
        for fact in filter_relevant(claim, facts):
            if fact.path.owners and "points" in fact.measures:
                yield Source(Fact(fact.path, times * fact.value, fact.measures), f"{fact}, {how}")


def derive_rate(claim: Claim, facts: list[Fact], said: Sequence[Fact]) -> Iterator[Source]:
    """A player's total over his matches or minutes, or his minutes over his goals."""
    if not RATE.search(claim.words):
        return
    own = [f for f in facts if f.path.owners & claim.about and len(f.path.fields) == 1]
    scale, how = (90, "per 90 of") if "per 90" in claim.words else (1, "over")
    for top, bottom in product((f for f in own if MONEY not in f.measures), own):
        counts = not bottom.measures.isdisjoint(["matches", "minutes", "goals"])
        talked_of = any(fact is top or fact is bottom for fact in said[:NEAREST])
        if counts and talked_of and bottom.value and top.path.owners == bottom.path.owners:
            value = scale * top.value / bottom.value
            yield Source(Fact(top.path, value, top.measures), f"{top}, {how} {bottom}")
