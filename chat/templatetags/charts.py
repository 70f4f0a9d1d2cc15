"""Small SVG charts for cards. Every mark that matters has its figure written beside it.

Across is in percent and down is in pixels, so a chart fills any card and its text keeps its size.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, log1p
from typing import Any

from django import template

register = template.Library()

TEXT_PX = 14
MAX_LABELS = 12  # As many as fit across a phone.


@dataclass(frozen=True)
class Mark:
    label: object
    value: float | None
    x: float
    y: float
    labelled: bool


@register.inclusion_tag("cards/_bar_chart.html")
def bar_chart(
    title: str,
    labels: Sequence[object],
    values: Sequence[float | None],
    height: int = 56,
    reach: float = 0,
) -> dict[str, Any]:
    """A bar for each label, from zero. None draws a dash, as for a blank gameweek.

    The scale goes at least to `reach`, or the best of a poor run would look like a good one.
    """
    known = [0, reach, *(value for value in values if value is not None)]
    marks = place(labels, values, top=max(known), bottom=min(known), height=height)
    zero = level(0, max(known), min(known), height)
    width = 64 / max(len(marks), 6)
    bars = [
        {
            "mark": mark,
            "left": round(mark.x - width / 2, 2),
            "top": min(mark.y, zero) if mark.value is not None else zero,
            "height": round(abs(mark.y - zero), 1) if mark.value is not None else 0,
        }
        for mark in marks
    ]
    return frame(title, marks, height) | {"bars": bars, "width": round(width, 2), "zero": zero}


@register.inclusion_tag("cards/_line_chart.html")
def line_chart(
    title: str,
    labels: Sequence[object],
    values: Sequence[float | None],
    height: int = 80,
    lowest_on_top: bool = False,
    log_scale: bool = False,
) -> dict[str, Any]:
    """A line through the values, with the best, the worst and the last of them written out."""
    known = [value for value in values if value is not None] or [0]
    top, bottom = (min(known), max(known)) if lowest_on_top else (max(known), min(known))
    marks = place(labels, values, top, bottom, height, log1p if log_scale else float)
    points = [mark for mark in marks if mark.value is not None]
    figures = {
        name: next((point for point in reversed(points) if point.value == value), None)
        for name, value in (("best", top), ("worst", bottom), ("last", known[-1]))
    }
    return frame(title, marks, height) | figures | {"points": points, "steps": [*pairwise(points)]}


def place(
    labels: Sequence[object],
    values: Sequence[float | None],
    top: float,
    bottom: float,
    height: int,
    scale: Callable[[float], float] = float,
) -> list[Mark]:
    count = len(values)
    every = ceil(count / MAX_LABELS)
    return [
        Mark(
            label,
            value,
            x=round(100 * (column + 0.5) / count, 2),
            y=level(scale(value or 0), scale(top), scale(bottom), height),
            labelled=(count - 1 - column) % every == 0,
        )
        for column, (label, value) in enumerate(zip(labels, values, strict=True))
    ]


def level(value: float, top: float, bottom: float, height: int) -> float:
    share = (top - value) / (top - bottom) if top != bottom else 1
    return round(TEXT_PX + share * height, 1)


def frame(title: str, marks: list[Mark], height: int) -> dict[str, Any]:
    return {"title": title, "marks": marks, "height": height + 2 * TEXT_PX + 4}
