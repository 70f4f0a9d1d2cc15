"""Who takes a club's set pieces, from FPL's order of takers."""

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any

from fpldata.game import Player

# By the field of Player that holds his place in the order.
DUTIES = {"penalty_order": "penalties", "free_kick_order": "free kicks", "corner_order": "corners"}


def describe_duties(fields: Mapping[str, Any]) -> str | None:
    """ "penalties #1, corners #2", from a player's fields as they are or as a change has them."""
    return (
        ", ".join(f"{duty} #{fields[name]}" for name, duty in DUTIES.items() if fields[name])
        or None
    )


def takers_in_order(players: Iterable[Player], duty: str) -> list[Player]:
    return sorted(filter(attrgetter(duty), players), key=attrgetter(duty))
