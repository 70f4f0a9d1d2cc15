"""Who is measured against whom, and over which gameweeks: two managers, a match, or a league."""

import asyncio
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from fpldata.api.errors import FplMissing
from fpldata.api.leagues import Member, Pairing
from fpldata.errors import GameError
from fpldata.forecast.arrays import Array
from fpldata.forecast.expected import Forecast
from fpldata.game import Record
from fpldata.managers.client import ManagerClient
from fpldata.managers.leagues import LeagueMembers
from fpldata.managers.matchups import Matchup, fetch_pairings
from fpldata.managers.points import fetch_sheet, require_picks
from fpldata.managers.squad import Team, fetch_entry
from fpldata.managers.table import LeagueTable, is_pending
from fpldata.simulation.chances import sample_match_points
from fpldata.simulation.contenders import (
    AVERAGE_TEAM,
    Contender,
    fetch_contender,
    fetch_contenders,
    with_own_team,
)
from fpldata.simulation.season import SeasonModel
from fpldata.stats.scoreboard import scoreboard


class Contest(Record, frozen=True, kw_only=True):
    members: list[Member]  # With the totals that the table shows now.
    contenders: list[Contender]  # In the same order.
    latest: int  # The last gameweek with published picks.
    first_gameweek: int  # Points count from this one,
    last_gameweek: int  # to this one.
    pairings: list[Pairing] | None = None  # For a head-to-head table, those still to count in it.
    official: list[Member] = []  # For a head-to-head table, FPL's rows without those pairings.

    def column_of(self, entry_id: int | None) -> int | None:
        return next(
            (n for n, m in enumerate(self.members) if entry_id and m.entry_id == entry_id), None
        )

    def with_own_team(self, forecast: Forecast, team: Team) -> "Contest":
        contenders = [
            with_own_team(each, forecast, team) if each.entry_id == team.entry_id else each
            for each in self.contenders
        ]
        return replace(self, contenders=contenders)

    def build_model(
        self, forecast: Forecast, seed: int = 0, more: Sequence[Contender] = ()
    ) -> SeasonModel:
        contenders = [*self.contenders, *more]
        return SeasonModel(forecast, contenders, self.latest, self.last_gameweek, seed)

    def sample(self, model: SeasonModel) -> Iterable[Array]:
        """What decides the contest at its end, by run and contender, a block at a time."""
        if self.pairings is None:
            return model.sample_totals(self.first_gameweek)
        return sample_match_points(model, self.official, self.pairings)

    def is_settled(self, forecast: Forecast) -> bool:
        return forecast.snapshot.gameweeks[self.last_gameweek].checked


def choose_last_gameweek(client: ManagerClient, until: int | None) -> int:
    require_picks(client)
    final = max(client.snapshot.gameweeks)
    if until and until > final:
        raise GameError(f"Gameweeks run from 1 to {final}.")
    return until or final


async def fetch_rivalry(
    client: ManagerClient,
    entry_ids: tuple[int, int | None],
    latest: int,
    first_gameweek: int = 1,
    until: int | None = None,
) -> Contest:
    """The user and then one rival, who is the average team if the id is None."""
    last = choose_last_gameweek(client, until)
    if entry_ids[0] == entry_ids[1]:
        raise GameError("That is your own team. Name a rival.")
    sides = await asyncio.gather(
        *(fetch_side(client, i, latest, first_gameweek) for i in entry_ids)
    )
    return Contest(
        members=[member for member, _ in sides],
        contenders=[contender for _, contender in sides],
        latest=latest,
        first_gameweek=first_gameweek,
        last_gameweek=last,
    )


async def fetch_match(client: ManagerClient, own_id: int, matchup: Matchup, latest: int) -> Contest:
    """A head-to-head match or a cup tie: its gameweek's points alone, after hits."""
    ids = own_id, matchup.opponent.entry_id
    return await fetch_rivalry(client, ids, latest, matchup.gameweek, matchup.gameweek)


async def fetch_side(
    client: ManagerClient, entry_id: int | None, latest: int, first_gameweek: int
) -> tuple[Member, Contender]:
    board = scoreboard(client.snapshot, latest)
    if entry_id is None:
        points = board.week.average_points or 0
        average = Member(total=points * (first_gameweek <= latest))
        return average, Contender(entry_id=AVERAGE_TEAM, latest_points=points)
    entry, sheet = await asyncio.gather(
        fetch_entry(client, entry_id), fetch_sheet(client, entry_id, board, first_gameweek)
    )
    if sheet is None:
        raise FplMissing(f"FPL gives no GW{latest} picks for a team with the id {entry_id}.")
    total = sheet.total_points * (first_gameweek <= latest)
    member = Member(entry_id=entry_id, raw_team=entry.name, raw_manager=entry.manager, total=total)
    return member, await fetch_contender(client, entry_id, sheet)


async def fetch_league_contest(
    client: ManagerClient,
    standings: LeagueMembers,
    table: LeagueTable,
    latest: int,
    own_id: int | None,
    until: int | None = None,
) -> Contest:
    league, last = standings.league, choose_last_gameweek(client, until)
    if not (standings.complete or league.private):
        raise GameError(f"“{league.name}” is too large to simulate. Name a mini-league or a rival.")
    if len(table.rows) < 2:
        raise GameError(f"FPL's table of “{league.name}” does not have two managers yet.")
    begun = league.first_gameweek <= latest
    contest = Contest(
        members=[replace(r.member, total=r.total * begun, rank=r.rank) for r in table.rows],
        contenders=await fetch_contenders(client, table.rows, own_id),
        latest=latest,
        first_gameweek=league.first_gameweek,
        last_gameweek=last,
    )
    return await with_pairings(client, standings, contest) if league.head_to_head else contest


async def with_pairings(
    client: ManagerClient, standings: LeagueMembers, contest: Contest
) -> Contest:
    league, official = standings.league, {member.entry_id: member for member in standings.members}
    weeks = range(max(contest.latest, league.first_gameweek), contest.last_gameweek + 1)
    rounds = await asyncio.gather(*(fetch_pairings(client, league.id, week) for week in weeks))
    listed = {member.entry_id for member in contest.members}
    pending = [
        pairing
        for pairings in rounds
        for pairing in pairings
        if {pairing.first_id, pairing.second_id} <= listed
        and not pairing.is_bye
        and is_pending(league, pairing, official[pairing.first_id])
    ]
    return replace(
        contest, pairings=pending, official=[official[m.entry_id] for m in contest.members]
    )
