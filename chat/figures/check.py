"""Checking each figure of an answer against the conversation's tool results."""

import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from itertools import islice

from asgiref.sync import sync_to_async
from typing_extensions import TypedDict  # pydantic refuses that of Python 3.11.

from chat.figures.arithmetic import derive_source
from chat.figures.claims import Claim, ClaimReader
from chat.figures.entities import EntityIndex
from chat.figures.facts import Fact, extract_facts
from chat.figures.numbers import Figure, figures_in
from chat.figures.outdated import mark_outdated
from chat.figures.sources import FactIndex, Source, find_list_sources, find_source, group_into_lists
from chat.tools.calls import Call
from fpldata.snapshot import Snapshot

NEIGHBOURS = 12  # Among so many of the nearest figures, a sum's parts may have been said.
# Each search for a sum or a difference reads every fact. A real answer needs a handful.
MAX_DERIVED_FIGURES = 100

PAST_TALK = re.compile(r"\b(?:was|were|from|had|earlier|previously|used to \w+)[ *]+$", re.I)
SALE_TALK = re.compile(r"\b(?:sell\w*|sold|sale|get|bought|paid|purchas\w+)\b|[→>]", re.I)
SALE_FIELD = re.compile(r"selling|purchase")


class CheckedFigure(TypedDict):
    text: str
    start: int  # Offsets into the answer, in code points.
    end: int
    checked: bool
    source: str
    tool: str


def check_figures(
    answer: str,
    question: str,
    calls: Sequence[Call],
    snapshot: Snapshot,
    dates: Mapping[str, datetime] | None = None,
) -> list[CheckedFigure]:
    """Each figure of the answer, with its source if the calls' results hold one.

    `calls` are in the order made. `dates` says, by id, when those of earlier turns were made.
    """
    if not any(figures_in(answer)):
        return []
    entities = EntityIndex(snapshot)
    facts = mark_outdated([(call, extract_facts(call, entities)) for call in reversed(calls)])
    current = FactIndex([fact for fact in facts if not fact.outdated_by])
    outdated = FactIndex([fact for fact in facts if fact.outdated_by])
    claims = list(ClaimReader(answer, question, entities).read_claims())
    found = [
        source
        for row in group_into_lists(claims, answer)
        for source in find_list_sources(row, current)
    ]
    sources = [
        choose_source(claim, source, find_source(claim, outdated.fitting(claim.figure)))
        for claim, source in zip(claims, found, strict=True)
    ]
    add_derived_sources(claims, sources, current.facts)
    # The user's own "under £6m" is no claim of ours.
    asked = {figure.value for figure in figures_in(question)}
    return [
        report(answer, claim.figure, source, dates or {})
        for claim, source in zip(claims, sources, strict=True)
        if source or claim.figure.value not in asked
    ]


# One thread, because each busy one takes a share of the interpreter from the event loop.
check_figures_in_thread = sync_to_async(
    check_figures, thread_sensitive=False, executor=ThreadPoolExecutor(1, "figures")
)


def choose_source(claim: Claim, current: Source | None, outdated: Source | None) -> Source | None:
    """After a rise, the old price lives on as a selling price, which "he costs" does not mean."""
    if current and outdated and SALE_FIELD.match(current.fact.path.fields[-1]):
        return current if SALE_TALK.search(claim.sentence) else outdated
    return current or outdated


def add_derived_sources(
    claims: list[Claim], sources: list[Source | None], facts: list[Fact]
) -> None:
    missing = [i for i, claim in enumerate(claims) if not sources[i] and not claim.figure.score]
    for index in islice(missing, MAX_DERIVED_FIGURES):
        around = range(max(0, index - NEIGHBOURS), min(len(claims), index + NEIGHBOURS))
        nearest = sorted(around, key=lambda other: abs(other - index))[:NEIGHBOURS]
        said = [source.fact for other in nearest if (source := sources[other])]
        sources[index] = derive_source(claims[index], facts, said)


def report(
    answer: str, figure: Figure, source: Source | None, dates: Mapping[str, datetime]
) -> CheckedFigure:
    checked, text, tool = False, "", ""
    if source:
        checked, text, tool = True, source.text, source.fact.path.tool
        if date := dates.get(source.fact.path.call_id):
            text += f" (looked up {date:%a} {date.day} {date:%b %Y, %H:%M})"
        if newer := source.fact.outdated_by:
            # "Up from £14.4m" is true, though the price is out of date.
            checked = bool(PAST_TALK.search(answer, max(0, figure.start - 20), figure.start))
            text = f"Out of date. {text}. A later look-up has {newer}"
    return CheckedFigure(
        text=figure.text,
        start=figure.start,
        end=figure.end,
        checked=checked,
        source=text,
        tool=tool,
    )
