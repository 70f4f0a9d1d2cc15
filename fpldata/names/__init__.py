"""Players and clubs from their names as people type them."""

from fpldata.names.clubs import find_club
from fpldata.names.found import NameMatch
from fpldata.names.lists import split_clubs, split_names
from fpldata.names.players import find_player, is_club, player_reference, unique_name
from fpldata.names.positions import find_position
from fpldata.names.spelling import fold

__all__ = [
    "NameMatch",
    "find_club",
    "find_player",
    "find_position",
    "fold",
    "is_club",
    "player_reference",
    "split_clubs",
    "split_names",
    "unique_name",
]
