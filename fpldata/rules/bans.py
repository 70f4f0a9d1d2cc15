"""The Premier League's bans for yellow cards, which FPL does not publish."""

from typing import NamedTuple


class Ban(NamedTuple):
    yellow_cards: int
    by_club_match: int  # The cut-off counts his club's matches, not gameweeks.
    matches: int


BANS = (Ban(5, 19, matches=1), Ban(10, 32, matches=2), Ban(15, 38, matches=3))
BAN_RULE = (
    "Five yellows in a club's first 19 matches bring a one-match ban, ten in its first 32 two"
    " matches, and fifteen in the season three."
)
