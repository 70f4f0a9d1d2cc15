"""Who is in a league, and who plays whom, a page at a time up to a cap."""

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
from fpldata.managers.client import ManagerClient

# A live table costs FPL a request for each manager.
MAX_MEMBERS = 250
MAX_PUBLIC_MEMBERS = 50  # FPL's own leagues have thousands to millions.


class LeagueMembers(Record, frozen=True, kw_only=True):
    league: League
    members: list[Member]  # In FPL's order, with those who have no rank yet last.
    complete: bool


async def fetch_members(reader: ManagerClient, league_id: int, head_to_head: bool) -> LeagueMembers:
    pages = [await fetch_standings(reader, league_id, head_to_head, 1)]
    league = pages[0].league
    cap = MAX_MEMBERS if league.private else MAX_PUBLIC_MEMBERS
    while has_more(pages[-1]) and len(members_on(pages)) < cap and len(pages) < cap:
        pages.append(await fetch_standings(reader, league_id, head_to_head, len(pages) + 1))
    members = members_on(pages)
    complete = not has_more(pages[-1]) and len(members) <= cap
    return LeagueMembers(league=league, members=members[:cap], complete=complete)


async def fetch_standings(
    reader: ManagerClient, league_id: int, head_to_head: bool, page: int
) -> Standings:
    path = standings_path(league_id, head_to_head, page)
    if standings := await reader.read(path, Standings, reader.lifetimes.live):
        return standings
    raise FplMissing(f"There is no league {league_id} in the {reader.snapshot.name} game.")


def has_more(page: Standings) -> bool:
    return any(part.has_next and part.results for part in (page.ranked, page.waiting))


def members_on(pages: list[Standings]) -> list[Member]:
    """Pages are cached apart, so a manager on the move can be on two of them."""
    waiting = {member.entry_id: member for page in pages for member in page.waiting.results}
    ranked = {member.entry_id: member for page in pages for member in page.ranked.results}
    unranked = [member for id_, member in waiting.items() if id_ not in ranked]
    return [*ranked.values(), *unranked]


async def fetch_pairings(reader: ManagerClient, league_id: int, gameweek: int) -> list[Pairing]:
    pairings: list[Pairing] = []
    for number in range(1, MAX_MEMBERS):
        path = pairings_path(league_id, gameweek, number)
        page = await reader.read(path, Pairings, reader.lifetimes.live) or Pairings()
        pairings += page.results
        if not (page.has_next and page.results) or len(pairings) >= MAX_MEMBERS:
            break
    return [each for each in pairings if each.gameweek == gameweek and not each.is_bye]
