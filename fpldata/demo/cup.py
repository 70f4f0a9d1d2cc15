"""The Work League's cup. Each round is drawn when the one before it is settled."""

from datetime import datetime
from functools import cache
from random import Random
from typing import NamedTuple

from fpldata.demo.calendar import settled_at
from fpldata.demo.careers import net_points
from fpldata.demo.people import LEAGUES, WORK_LEAGUE_ID

ROUNDS = {15: "Round of 32", 16: "Round of 16", 17: "Quarter-final", 18: "Semi-final", 19: "Final"}
DRAW_SEED = "cup 14"  # One that leaves the visitor's team in the cup at the demo's own moment.


class CupMatch(NamedTuple):
    gameweek: int
    first_id: int
    second_id: int | None  # None in a bye.

    @property
    def entry_ids(self) -> list[int]:
        return [id_ for id_ in (self.first_id, self.second_id) if id_]

    @property
    def winner_id(self) -> int:
        settled = settled_at(self.gameweek)
        return max(self.entry_ids, key=lambda id_: net_points(id_, self.gameweek, settled))


@cache
def draw_round(gameweek: int) -> list[CupMatch]:
    if gameweek == min(ROUNDS):
        entrants = LEAGUES[WORK_LEAGUE_ID].entry_ids
        ids = Random(DRAW_SEED).sample(entrants, len(entrants))
    else:
        ids = [match.winner_id for match in draw_round(gameweek - 1)]
    matches = 2 ** (max(ROUNDS) - gameweek)
    seconds = dict(enumerate(ids[matches:]))
    return [CupMatch(gameweek, id_, seconds.get(n)) for n, id_ in enumerate(ids[:matches])]


def drawn_matches(now: datetime) -> list[CupMatch]:
    return [match for week in ROUNDS if settled_at(week - 1) <= now for match in draw_round(week)]
