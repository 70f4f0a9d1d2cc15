from collections.abc import Sequence

from typing_extensions import TypedDict  # pydantic refuses that of Python 3.11.

from chat.figures.arithmetic import worked_out
from chat.figures.claims import Answer, Claim
from chat.figures.entities import EntityIndex
from chat.figures.facts import Fact, facts_of
from chat.figures.numbers import Figure, figures_in
from chat.figures.sources import Source, rows_of, stated_together
from chat.tools.calls import Call
from fpldata.snapshot import Snapshot

NEIGHBOURS = 12  # Among so many of the nearest figures, a sum's parts may have been said.


class CheckedFigure(TypedDict):
    text: str
    start: int  # Offsets into the answer, in code points.
    end: int
    checked: bool
    source: str
    tool: str


def check_figures(
    answer: str, question: str, calls: Sequence[Call], snapshot: Snapshot
) -> list[CheckedFigure]:
    """Each figure of the answer, with its source if the calls' results hold one."""
    if not any(figures_in(answer)):
        return []
    cast = EntityIndex(snapshot)
    facts = facts_of(calls, cast)
    claims = list(Answer(answer, cast.asked_about(question), cast).claims())
    sources = [source for row in rows_of(claims, answer) for source in stated_together(row, facts)]
    # The user's own "under £6m" is no claim of ours.
    asked = {figure.value for figure in figures_in(question)}
    return [
        as_checked(claim.figure, source)
        for claim, source in zip(claims, with_workings(claims, sources, facts), strict=True)
        if source or claim.figure.value not in asked
    ]


def with_workings(
    claims: list[Claim], found: list[Source | None], facts: list[Fact]
) -> list[Source | None]:
    sources = list(found)
    for place, claim in enumerate(claims):
        if not sources[place] and not claim.figure.score:
            nearest = sorted(enumerate(sources), key=lambda other: abs(other[0] - place))
            said = [source.fact for _, source in nearest[:NEIGHBOURS] if source]
            sources[place] = worked_out(claim, facts, said)
    return sources


def as_checked(figure: Figure, source: Source | None) -> CheckedFigure:
    return CheckedFigure(
        text=figure.text,
        start=figure.start,
        end=figure.end,
        checked=source is not None,
        source=source.text if source else "",
        tool=source.fact.place.tool if source else "",
    )
