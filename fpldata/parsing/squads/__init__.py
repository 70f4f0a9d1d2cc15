"""A squad as people type it, or paste it from FPL's site, a spreadsheet, a forum or a solver."""

from fpldata.parsing.squads.my_team import is_my_team
from fpldata.parsing.squads.parsed import ParsedSquad, UnplacedName
from fpldata.parsing.squads.reader import MAX_JSON_LENGTH, MAX_SQUAD_LENGTH, read_squad

__all__ = [
    "MAX_JSON_LENGTH",
    "MAX_SQUAD_LENGTH",
    "ParsedSquad",
    "UnplacedName",
    "is_my_team",
    "read_squad",
]
