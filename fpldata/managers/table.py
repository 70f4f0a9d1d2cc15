"""A league's table as the matches stand."""

import asyncio
from collections.abc import Sequence

from msgspec.structs import replace

from fpldata.api.errors import FplError
from fpldata.api.leagues import League, Member, Pairing
from fpldata.game import Record
from fpldata.managers.client import ManagerClient
from fpldata.managers.leagues import LeagueMembers
from fpldata.managers.matchups import fetch_pairings
from fpldata.managers.points import ManagerGameweek, fetch_sheet
from fpldata.stats.gameweeks import GameweekStage
from fpldata.stats.scoreboard import Scoreboard

WIN_POINTS, DRAW_POINTS = 3, 1


class StandingRow(Record, frozen=True, kw_only=True):
    member: Member
    sheet: ManagerGameweek | None  # Without their picks, their figures are FPL's.
    points: int | None  # In the gameweek, after any hit.
    total: int
    failure: str = ""  # Why their picks could not be read, if FPL failed.
    tiebreak: int = 0
    rank: int | None = None
    last_rank: int | None = None

    @property
    def places_gained(self) -> int:
        return self.last_rank - self.rank if self.last_rank and self.rank else 0


class H2HMatch(Record, frozen=True, kw_only=True):
    first: StandingRow
    second: StandingRow
    pairing: Pairing


class LeagueTable(Record, frozen=True, kw_only=True):
    rows: list[StandingRow]
    matches: list[H2HMatch]

    @property
    def sheets(self) -> list[ManagerGameweek]:
        return [place.sheet for place in self.rows if place.sheet]

    def row_of(self, entry_id: int | None) -> StandingRow | None:
        return next((p for p in self.rows if entry_id and p.member.entry_id == entry_id), None)


async def fetch_table(
    client: ManagerClient, standings: LeagueMembers, board: Scoreboard
) -> LeagueTable:
    # A table is FPL's own once it is settled: its tie-breaks and late corrections are in it.
    current = board.week.id == client.ttl.gameweek
    official = current and board.week.checked
    ranked = [member for member in standings.members if member.rank or not official]
    places = await asyncio.gather(*(fetch_row(client, standings, m, board) for m in ranked))
    # FPL's own figures can stand in for picks only in today's table, once it has one.
    has_figures = current and any(member.rank for member in ranked)
    if not has_figures and (failed := [place for place in places if place.failure]):
        raise FplError(
            f"{failed[0].failure} The GW{board.week.id} table cannot be worked out without the"
            f" picks of {len(failed)} of its {len(places)} managers."
        )
    places = [p for p in places if p.sheet or not p.member.entry_id or (current and p.member.rank)]
    if standings.league.head_to_head:
        pairings = await fetch_pairings(client, standings.league.id, board.week.id)
        return rank_head_to_head(standings.league, places, pairings, board)
    if official:
        return LeagueTable(rows=[as_official(place) for place in places], matches=[])
    return LeagueTable(
        rows=rank_classic(places, board.week.id > standings.league.first_gameweek), matches=[]
    )


async def fetch_row(
    client: ManagerClient, standings: LeagueMembers, member: Member, board: Scoreboard
) -> StandingRow:
    entry_id, first_gameweek, failure = member.entry_id, standings.league.first_gameweek, ""
    try:
        if entry_id and (sheet := await fetch_sheet(client, entry_id, board, first_gameweek)):
            return StandingRow(
                member=member, sheet=sheet, points=sheet.net_points, total=sheet.total_points
            )
    except FplError as error:
        failure = str(error)
    # Until FPL first works out the table in a gameweek, its points are the gameweek before's.
    is_old = board.stage is GameweekStage.NOT_STARTED or (
        standings.tabled_at is not None and standings.tabled_at < board.week.deadline
    )
    given = None if is_old else member.gameweek_points
    return StandingRow(member=member, sheet=None, points=given, total=member.total, failure=failure)


def as_official(place: StandingRow) -> StandingRow:
    member = place.member
    return replace(place, total=member.total, rank=member.rank, last_rank=member.last_rank or None)


def rank_classic(places: Sequence[StandingRow], has_last_week: bool) -> list[StandingRow]:
    last_ranks = ranks([(place.total - (place.points or 0), 0) for place in places])
    return sort_by_rank(
        [
            replace(place, last_rank=last_rank if has_last_week else None)
            for place, last_rank in zip(places, last_ranks, strict=True)
        ]
    )


def rank_head_to_head(
    league: League, places: Sequence[StandingRow], pairings: list[Pairing], board: Scoreboard
) -> LeagueTable:
    """Matches that FPL has not decided count as they stand."""
    by_id = {
        place.member.entry_id: replace(as_official(place), tiebreak=place.member.points_for)
        for place in places
    }
    matches = []
    for pairing in pairings:
        if pairing.is_bye or not {pairing.first_id, pairing.second_id} <= by_id.keys():
            continue
        first = contender(by_id[pairing.first_id], pairing.first_points, board)
        second = contender(by_id[pairing.second_id], pairing.second_points, board)
        # A score that FPL failed to give is unknown, and loses nobody a match.
        scored = any(f.started for f in board.fixtures) and not (first.failure or second.failure)
        if scored and is_pending(league, pairing, first.member):
            first, second = credit_result(first, second), credit_result(second, first)
        by_id |= {pairing.first_id: first, pairing.second_id: second}
        matches.append(H2HMatch(first=first, second=second, pairing=pairing))
    return LeagueTable(rows=sort_by_rank(list(by_id.values())), matches=matches)


def is_pending(league: League, pairing: Pairing, member: Member) -> bool:
    """The table and the matches are cached apart, so either can be first to show a result."""
    in_table = member.played > pairing.gameweek - league.first_gameweek
    return not (in_table or pairing.decided or pairing.is_knockout)


def contender(place: StandingRow, official_points: int, board: Scoreboard) -> StandingRow:
    if place.sheet:
        return place
    if place.failure:
        return replace(place, points=official_points or None)
    average = board.week.average_points if place.member.entry_id is None else None
    return replace(place, points=average or official_points)


def credit_result(place: StandingRow, opponent: StandingRow) -> StandingRow:
    margin = (place.points or 0) - (opponent.points or 0)
    earned = WIN_POINTS if margin > 0 else DRAW_POINTS if margin == 0 else 0
    member = place.member
    return replace(
        place,
        total=place.total + earned,
        tiebreak=place.tiebreak + (place.points or 0),
        last_rank=member.rank if member.played else None,
        member=replace(
            member,
            won=member.won + (margin > 0),
            drawn=member.drawn + (margin == 0),
            lost=member.lost + (margin < 0),
        ),
    )


def sort_by_rank(places: Sequence[StandingRow]) -> list[StandingRow]:
    new_ranks = ranks([(place.total, place.tiebreak) for place in places])
    ranked = [replace(place, rank=rank) for place, rank in zip(places, new_ranks, strict=True)]
    return sorted(ranked, key=lambda place: place.rank or 0)


def ranks(marks: Sequence[tuple[int, int]]) -> list[int]:
    """The highest is first, and equals share a rank."""
    first_seen: dict[tuple[int, int], int] = {}
    for rank, mark in enumerate(sorted(marks, reverse=True), 1):
        first_seen.setdefault(mark, rank)
    return [first_seen[mark] for mark in marks]
