"""Stand-ins for matches that FPL did not give us, so that a regular is not read as a newcomer."""

from itertools import pairwise
from typing import Any

from fpldata.api.payloads import STATS
from fpldata.game import Player, PlayerMatchStats
from fpldata.snapshot import Snapshot


def whole_history(snapshot: Snapshot, player: Player) -> list[PlayerMatchStats]:
    """In order of kick-off. Whatever his totals have to spare is shared among those we lack."""
    held = {match.fixture_id: match for match in snapshot.matches(player.id)}
    if player.id not in snapshot.season.history_gaps:
        return list(held.values())
    missing = [f for f in snapshot.club_fixtures(player.club_id) if f.over and f.id not in held]
    left = {n: getattr(player, n) - sum(getattr(m, n) for m in held.values()) for n in STATS}
    starts = evenly(len(missing), left["starts"])
    # A substitute's minutes are few, so the starts take nearly everything.
    weights = [1.0 if started else 0.1 for started in starts]
    for fixture, started, weight in zip(missing, starts, weights, strict=True):
        share = weight / sum(weights)
        stats: dict[str, Any] = {name: max(0, total) * share for name, total in left.items()}
        stats |= {"starts": started, "minutes": min(90, stats["minutes"]), "red_cards": 0}
        home = fixture.home_id == player.club_id
        held[fixture.id] = PlayerMatchStats(
            player_id=player.id, fixture_id=fixture.id, home=home, **stats
        )
    return [held[fixture_id] for fixture_id in snapshot.fixtures if fixture_id in held]


def evenly(count: int, chosen: int) -> list[bool]:
    """`chosen` of `count` are True, spread out."""
    so_far = [round(place * chosen / count) for place in range(count + 1)] if count else []
    return [after > before for before, after in pairwise(so_far)]
