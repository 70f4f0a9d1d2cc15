"""A chance as a percentage, which is never 0 or 100 for what is still possible."""


def chance_pct(chance: float, settled: bool = False) -> float:
    """For a simulation, in which something possible may never have come up."""
    percent = round(100 * float(chance), 1)
    return percent if settled else min(max(percent, 0.1), 99.9)


def whole_pct(chance: float) -> int:
    """For a forecast, which gives exactly 0 only to what cannot happen."""
    return min(max(round(100 * chance), 1), 99) if chance > 0 else 0
