from collections.abc import Sequence

from typing_extensions import TypedDict  # pydantic refuses that of Python 3.11.

from chat.figures.cast import Cast
from chat.figures.claims import Answer
from chat.figures.facts import facts_of
from chat.figures.numbers import figures_in
from chat.figures.sources import Sources
from chat.tools.calls import Call
from fpldata.snapshot import Snapshot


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
    cast = Cast(snapshot)
    facts = facts_of(calls, cast)
    reading = Answer(answer, cast)
    sources = Sources(facts, reading.named)
    asked = {figure.value for figure in figures_in(question)}
    checked = []
    for claim in reading.claims():
        figure, source = claim.figure, sources.find(claim)
        # The user's own "under £6m" is no claim of ours.
        if source or figure.value not in asked:
            checked.append(
                CheckedFigure(
                    text=figure.text,
                    start=figure.start,
                    end=figure.end,
                    checked=source is not None,
                    source=source.text if source else "",
                    tool=source.fact.place.tool if source else "",
                )
            )
    return checked
