"""A cup or a head-to-head league as matches: the user's own, and those of a round."""

import asyncio

from chat.tools.leagues.rows import H2HMatchRow, H2HSide, team_name
from chat.tools.registry import ToolResult
from fpldata.api.leagues import League, Member, Pairing
from fpldata.managers.client import ManagerClient, optional
from fpldata.managers.matchups import (
    Matchup,
    MatchupResult,
    fetch_pairings,
    open_gameweek,
    score_side,
)


class MatchupRow(ToolResult):
    gameweek: int
    round: str | None
    result: MatchupResult | None
    opponent: str | None = None
    opponent_manager: str | None = None
    opponent_entry: int | None = None
    your_points: int | None = None
    opponent_points: int | None = None


async def matchup_row(client: ManagerClient, matchup: Matchup) -> MatchupRow:
    pairing, opponent = matchup.pairing, matchup.opponent
    row = MatchupRow(
        gameweek=matchup.gameweek, round=pairing.round_name or None, result=matchup.result
    )
    if not pairing.is_bye:
        row.opponent, row.opponent_entry = team_name(opponent), opponent.entry_id
        row.opponent_manager = opponent.manager if opponent.entry_id else None
        row.your_points = (await side_row(client, pairing, matchup.own)).points
        row.opponent_points = (await side_row(client, pairing, opponent)).points
    return row


async def side_row(client: ManagerClient, pairing: Pairing, side: Member) -> H2HSide:
    points, left = await optional(score_side(client, pairing, side)) or (None, 0)
    return H2HSide(name=team_name(side), points=points, players_left=left or None)


async def fetch_round(client: ManagerClient, league: League, gameweek: int | None) -> list[Pairing]:
    """Of a private league's cup. By default the open round, or the last if that is not drawn."""
    if league.cup_id and league.private:
        for week in [gameweek] if gameweek else [open_gameweek(client), client.ttl.gameweek]:
            if pairings := await fetch_pairings(client, league.cup_id, week):
                return [each for each in pairings if not each.is_bye]
    return []


async def pairing_row(client: ManagerClient, pairing: Pairing, own_id: int | None) -> H2HMatchRow:
    sides = sorted(pairing.sides, key=lambda side: side.entry_id != own_id)
    return H2HMatchRow(
        sides=await asyncio.gather(*(side_row(client, pairing, side) for side in sides)),
        is_yours=sides[0].entry_id == own_id or None,
        winner=team_name(pairing.winner) if pairing.winner else None,
    )
