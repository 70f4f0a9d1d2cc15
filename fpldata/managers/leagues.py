"""Who is in a league, and who plays whom, a page at a time up to a cap."""

from itertools import count

from fpldata.api.errors import FplMissing
from fpldata.api.leagues import (
    League,
    Member,
    Pairing,
    Pairings,
    Standings,
    pairings_path,
    standings_path,
)
from fpldata.game import Record
from fpldata.managers.reader import Reader

# A live table costs FPL a request for each manager.
MAX_MEMBERS = 250
MAX_PUBLIC_MEMBERS = 50  # FPL's own leagues have thousands to millions.


class Roll(Record, frozen=True, kw_only=True):
    league: League
    members: list[Member]  # In FPL's order, with those who have no rank yet last.
    complete: bool


async def fetch_roll(reader: Reader, league_id: int, head_to_head: bool) -> Roll:
    ranked: list[Member] = []
    waiting: list[Member] = []
    for number in count(1):
        path = standings_path(league_id, head_to_head, number)
        if (page := await reader.read(path, Standings, reader.lifetimes.live)) is None:
            raise FplMissing(f"There is no league {league_id} in the {reader.snapshot.name} game.")
        ranked += page.ranked.results
        waiting += page.waiting.results
        cap = MAX_MEMBERS if page.league.private else MAX_PUBLIC_MEMBERS
        more = any(part.has_next and part.results for part in (page.ranked, page.waiting))
        if not more or len(ranked or waiting) >= cap or number >= cap:
            break
    # Pages are cached apart, so a manager on the move can be on two of them.
    members = list({member.entry_id: member for member in waiting + ranked}.values())
    members.sort(key=lambda member: (member.rank is None, member.rank))
    return Roll(
        league=page.league, members=members[:cap], complete=not more and len(members) <= cap
    )


async def fetch_pairings(reader: Reader, league_id: int, gameweek: int) -> list[Pairing]:
    pairings: list[Pairing] = []
    for number in range(1, MAX_MEMBERS):
        path = pairings_path(league_id, gameweek, number)
        page = await reader.read(path, Pairings, reader.lifetimes.live) or Pairings()
        pairings += page.results
        if not (page.has_next and page.results) or len(pairings) >= MAX_MEMBERS:
            break
    return [each for each in pairings if each.gameweek == gameweek and not each.is_bye]
