"""Who plays whom in a head-to-head league or a cup, and how their matches ended."""

from typing import Literal

from fpldata.api.leagues import League, Member, Pairing, Pairings, pairings_path
from fpldata.errors import GameError
from fpldata.game import Record
from fpldata.managers.client import ManagerClient
from fpldata.managers.points import fetch_sheet
from fpldata.managers.squad import fetch_entry
from fpldata.stats.scoreboard import scoreboard

MAX_PAIRINGS = 250

MatchupResult = Literal["won", "lost", "drawn", "bye"]


class Matchup(Record, frozen=True, kw_only=True):
    """A pairing from one manager's side."""

    pairing: Pairing
    own: Member
    opponent: Member  # With no id: the average team, or nobody in a bye.

    @property
    def gameweek(self) -> int:
        return self.pairing.gameweek

    @property
    def result(self) -> MatchupResult | None:
        """None until FPL has decided it. A knock-out that is level has a winner too."""
        if self.pairing.is_bye:
            return "bye"
        if not self.pairing.decided:
            return None
        if winner := self.pairing.winner:
            return "won" if winner.entry_id == self.own.entry_id else "lost"
        return "drawn"

    @property
    def knocked_out(self) -> bool:
        return self.pairing.is_knockout and self.result == "lost"

    @property
    def occasion(self) -> str:
        name = self.pairing.round_name
        return f"GW{self.gameweek} ({name})" if name else f"GW{self.gameweek}"


def open_gameweek(client: ManagerClient) -> int:
    """The current gameweek while it has matches to finish, and then the next."""
    current = client.ttl.gameweek
    return current if current and scoreboard(client.snapshot, current).unfinished else current + 1


def competition_name(league: League) -> str:
    return league.name if league.head_to_head else f"{league.name} Cup"


async def fetch_pairings(client: ManagerClient, league_id: int, gameweek: int) -> list[Pairing]:
    if gameweek not in client.snapshot.gameweeks:
        return []
    pairings: list[Pairing] = []
    # Only the next round can be drawn before the next deadline.
    ttl = client.ttl.until_deadline if gameweek > client.ttl.gameweek + 1 else client.ttl.live
    for number in range(1, MAX_PAIRINGS):
        path = pairings_path(league_id, gameweek, number)
        page = await client.read(path, Pairings, ttl) or Pairings()
        pairings += page.results
        if not (page.has_next and page.results) or len(pairings) >= MAX_PAIRINGS:
            break
    return [each for each in pairings if each.gameweek == gameweek]


async def fetch_matchups(client: ManagerClient, entry_id: int, league: League) -> list[Matchup]:
    """Earliest first: in a head-to-head league, this gameweek's and the next; in a classic
    league's cup, also the earlier rounds that the manager's own page lists."""
    league_id = league.id if league.head_to_head else league.cup_id
    if league_id is None:
        return []
    pairings: list[Pairing] = []
    if not league.head_to_head:
        listed = (await fetch_entry(client, entry_id)).leagues.cup_matches
        pairings += [each for each in listed if each.league_id == league_id]
    if league.private:  # A round of one of FPL's own cups has up to millions of matches.
        for gameweek in (client.ttl.gameweek, client.ttl.gameweek + 1):
            pairings += await fetch_pairings(client, league_id, gameweek)
    # The pages are cached apart, so either can be the first to show a result.
    own = {
        pairing.gameweek: Matchup(pairing=pairing, own=side, opponent=other)
        for pairing in sorted(pairings, key=lambda each: each.decided)
        for side, other in (pairing.sides, pairing.sides[::-1])
        if side.entry_id == entry_id
    }
    return [own[gameweek] for gameweek in sorted(own)]


async def find_matchup(client: ManagerClient, entry_id: int, league: League) -> Matchup:
    """The match that is being played or comes next. If there is none, the error says why."""
    matchups, gameweek = await fetch_matchups(client, entry_id, league), open_gameweek(client)
    coming = next((each for each in matchups if each.gameweek >= gameweek), None)
    if coming and coming.result is None:
        return coming
    raise GameError(describe_status(client, league, matchups))


def describe_status(client: ManagerClient, league: League, matchups: list[Matchup]) -> str:
    """Where a manager stands in the competition, in a sentence."""
    name, gameweek = f"“{competition_name(league)}”", open_gameweek(client)
    if not matchups:
        if league.head_to_head or league.cup_id:
            return f"You have no match to play in {name}."
        return f"FPL has not drawn a cup for “{league.name}”."
    latest = next((each for each in matchups if each.gameweek >= gameweek), matchups[-1])
    opponent = f"“{latest.opponent.team}”" if latest.opponent.entry_id else "the average"
    if latest.knocked_out:
        return f"{opponent} knocked you out of {name} in {latest.occasion}."
    if latest.gameweek >= gameweek and latest.result == "bye":
        return f"You have a bye in {name} in {latest.occasion}."
    if latest.gameweek >= gameweek and latest.result is None:
        return f"You play {opponent} in {name} in {latest.occasion}."
    if not latest.pairing.is_knockout:
        return f"FPL lists no further match for you in {name}."
    if latest.result is None:
        return f"FPL has yet to decide your match in {name} in {latest.occasion}."
    if latest.pairing.round_name.casefold() == "final":
        return f"You won {name}."
    return f"You are through in {name}. FPL has yet to draw the next round."


async def find_cups(client: ManagerClient, entry_id: int) -> list[League]:
    """The manager's leagues whose cups are drawn: those that they are still in come first."""
    leagues = (await fetch_entry(client, entry_id)).leagues
    played = {each.league_id for each in leagues.cup_matches}
    lost = {
        each.league_id
        for each in leagues.cup_matches
        if each.winner and each.winner.entry_id != entry_id
    }
    cups = (each for each in leagues.private_first if each.cup_id and not each.head_to_head)
    return sorted(cups, key=lambda each: (each.cup_id in lost, each.cup_id not in played))


async def score_side(
    client: ManagerClient, pairing: Pairing, side: Member
) -> tuple[int | None, int]:
    """The points after any hit, if there are any yet, and the players left to score more."""
    if pairing.gameweek > client.ttl.gameweek:
        return None, 0
    board = scoreboard(client.snapshot, pairing.gameweek)
    if pairing.decided:
        return side.gameweek_points, 0
    if side.entry_id is None:
        return board.week.average_points, 0
    sheet = await fetch_sheet(client, side.entry_id, board)
    return (sheet.net_points, len(sheet.left_ids)) if sheet else (side.gameweek_points or None, 0)
