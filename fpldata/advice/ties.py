"""When two choices are too close for the forecast to tell apart."""

NEAR_TIE_POINTS = 0.5


def is_near_tie(points: float, other_points: float) -> bool:
    """By the gap as it is shown, to one place, so that a gap shown as 0.5 is never a tie."""
    return round(abs(points - other_points), 1) < NEAR_TIE_POINTS
