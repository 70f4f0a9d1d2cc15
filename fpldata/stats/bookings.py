"""How near a player is to a ban for yellow cards."""

from fpldata.game import Player
from fpldata.rules.bans import BANS, Ban
from fpldata.snapshot import Snapshot
from fpldata.stats.players import club_has_played


def next_ban(snapshot: Snapshot, player: Player) -> Ban | None:
    """The next that he has yet to reach and whose cut-off has not passed."""
    played = sum(fixture.over for fixture in snapshot.club_fixtures(player.club_id))
    ahead = (b for b in BANS if player.yellow_cards < b.yellow_cards and played < b.by_club_match)
    return next(ahead, None)


def is_one_from_a_ban(snapshot: Snapshot, player: Player) -> bool:
    ban = next_ban(snapshot, player)
    this_season = club_has_played(snapshot, player)
    return this_season and ban is not None and ban.yellow_cards == player.yellow_cards + 1
