"""What the player tools share: a position as typed, and a caveat about the season's totals."""

from typing import Annotated

from pydantic import BeforeValidator

from fpldata.game import Position
from fpldata.names import find_position
from fpldata.snapshot import Snapshot
from fpldata.stats.players import season_of_totals, totals_are_last_seasons

PositionName = Annotated[
    Position, BeforeValidator(lambda given: find_position(str(given)) or given)
]


def percent(share: float | None) -> int | None:
    return None if share is None else round(100 * share)


def totals_caveat(snapshot: Snapshot) -> str | None:
    if not snapshot.derived(totals_are_last_seasons):
        return None
    return (
        f"No matches yet in {snapshot.name}, so nobody has form. Totals are last season's"
        f" ({season_of_totals(snapshot)}); prices and clubs are this season's."
    )
