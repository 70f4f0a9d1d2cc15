"""The Premier League's bans for yellow cards, which FPL's API does not publish."""

from typing import NamedTuple


class Threshold(NamedTuple):
    yellow_cards: int
    within_club_matches: int
    ban_matches: int


THRESHOLDS = (Threshold(5, 19, 1), Threshold(10, 32, 2), Threshold(15, 38, 3))


def next_threshold(yellow_cards: int, club_matches_played: int) -> Threshold | None:
    """The first that he has not reached and whose cut-off his club has not passed."""
    ahead = (
        threshold
        for threshold in THRESHOLDS
        if yellow_cards < threshold.yellow_cards
        and club_matches_played < threshold.within_club_matches
    )
    return next(ahead, None)
