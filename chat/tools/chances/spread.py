"""The spread of a simulation's outcomes, in few enough bars for a phone."""

from itertools import pairwise
from math import ceil, floor

import numpy as np

from chat.tools.registry import ToolResult
from fpldata.forecast.arrays import Array

MAX_BARS = 24
BAR_WIDTHS = 1, 2, 5, 10, 20, 25, 50, 100
TAIL = 0.005  # Left off each end of the chart.
MAX_PLACES = 8


class GapBar(ToolResult):
    left: float  # In percent of the chart's width.
    width: float
    top: float  # In percent of its height.
    height: float
    ahead: bool


class GapTick(ToolResult):
    x: float
    label: str


class GapChart(ToolResult):
    bars: list[GapBar]
    ticks: list[GapTick]


def chart_gaps(gaps: Array) -> GapChart | None:
    """A histogram with an edge between level and ahead. None if the gap is all but fixed."""
    low, high = np.quantile(gaps, [TAIL, 1 - TAIL]).tolist()
    if high - low < 2:
        return None
    step = next((w for w in BAR_WIDTHS if (high - low) / w < MAX_BARS - 2), BAR_WIDTHS[-1])
    edges = step * np.arange(floor((low - 1) / step), ceil(high / step) + 1)
    counts, _ = np.histogram(gaps, edges + 0.5)
    width, heights = 100 / len(counts), (100 * counts / counts.max()).tolist()
    bars = [
        GapBar(
            left=round((n + 0.06) * width, 2),
            width=round(0.88 * width, 2),
            top=round(100 - height, 1),
            height=round(height, 1),
            ahead=start >= 0,
        )
        for n, ((start, _), height) in enumerate(
            zip(pairwise(edges.tolist()), heights, strict=True)
        )
    ]
    every = step * ceil(len(counts) / 6)
    ticks = [
        # A bar one point wide is labelled under its middle.
        GapTick(
            x=round((n - (step == 1) / 2) * width, 2),
            label=f"{gap:+}".replace("-", "−") if gap else "0",
        )
        for n, gap in enumerate(edges.tolist())
        if gap % every == 0 and 0 < n < len(counts)
    ]
    return GapChart(bars=bars, ticks=ticks)


def chart_places(places: Array) -> tuple[list[str], list[int]]:
    """Labels and percentages for the likely places, grouped if there are many."""
    first, last = np.searchsorted(places.cumsum(), [TAIL, 1 - TAIL]).tolist()
    step = ceil((last - first + 1) / MAX_PLACES)
    groups = [(start, min(start + step, len(places))) for start in range(first, last + 1, step)]
    labels = [f"{start + 1}" if end - start == 1 else f"{start + 1}-{end}" for start, end in groups]
    return labels, [min(99, max(1, round(100 * places[start:end].sum()))) for start, end in groups]
