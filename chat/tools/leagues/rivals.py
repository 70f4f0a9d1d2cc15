"""One rival beside the user: the gap, the players who make it, and what each has in hand."""

import asyncio
import re
from contextlib import suppress

from accounts.team.links import entry_id_in
from chat.tools.context import ToolContext
from chat.tools.fixture_format import joined
from chat.tools.freshness import reading_caveat
from chat.tools.leagues.lookup import (
    Typed,
    leagues_of_user,
    rival_in_own_leagues,
    rival_named,
    roll_named,
)
from chat.tools.live.scorers import State, name_of, names_of, state_of
from chat.tools.live.weeks import begun_board, match_caveat
from chat.tools.player_summary import PlayerSummary, summary_fields
from chat.tools.registry import ToolError, ToolResult, tool
from chat.tools.user_team import client_for, entry_or_own, own_team
from fpldata.api.errors import FplError
from fpldata.game import Chip
from fpldata.managers.client import ManagerClient
from fpldata.managers.leagues import Rival, find_nearest_rival
from fpldata.managers.points import (
    ManagerGameweek,
    fetch_moves,
    fetch_sheet,
    published_gameweek,
    total_before,
)
from fpldata.managers.squad import Team, fetch_team
from fpldata.rules.chips import CHIP_NAMES, chips_left
from fpldata.rules.lineups import place_on_pitch
from fpldata.stats.gameweeks import GameweekStage
from fpldata.stats.scoreboard import Scoreboard


class DifferentialPlayer(PlayerSummary):
    """A player whom only one of the two has."""

    points: int | None = None
    multiplier: int | None = None
    state: State | None = None
    expected_points_next: float | None = None


class ChipNames(ToolResult):
    chip: str | None
    chips_left: list[str]


class RivalSide(ToolResult):
    name: str
    manager: str
    entry: int
    official_league_rank: int | None = None
    total_points: int
    points: int  # After any hit.
    hit: int | None
    players_left: int | None
    captain: str | None
    armband_passed_to_vice: bool | None
    chip: Chip | None
    sold: list[str] | None
    bought: list[str] | None
    chips_left: list[Chip] | None = None
    free_transfers: int | None = None
    bank: float | None = None
    unshared_players: list[DifferentialPlayer] = []
    card: ChipNames


class RivalCardData(ToolResult):
    live: bool


class Rivalry(ToolResult):
    league: str | None
    gameweek: int
    stage: GameweekStage
    your_lead: int  # Negative when behind.
    rival: RivalSide
    you: RivalSide
    shared: list[str] | None
    note: str | None
    card: RivalCardData


@tool(card="rival", activity="Comparing the two teams")
async def get_rival(
    ctx: ToolContext, manager: Typed | None = None, league: Typed | None = None
) -> Rivalry:
    """A rival beside the user: the gap, players that only one has, captains, chips left.

    `manager` is a person's or team's name in the user's leagues, or a team id. Default: whoever
    is next above in `league` (default: their main one), or the opponent if it is head-to-head.
    """
    own_id, reader = entry_or_own(ctx, None), client_for(ctx)
    if not reader.lifetimes.gameweek:
        raise ToolError("FPL hides everyone's picks until the first deadline.")
    latest, found = await asyncio.gather(
        published_gameweek(reader, own_id), find_rival(ctx, reader, own_id, manager, league)
    )
    board = begun_board(ctx, latest)
    first_gameweek = found.league.first_gameweek if found.league else 1
    (rival, their_sheet), (you, own_sheet), their_team, corrected = await asyncio.gather(
        fetch_side(reader, board, found.entry_id, first_gameweek),
        fetch_side(reader, board, own_id, first_gameweek),
        team_or_none(reader, found.entry_id),
        own_team(ctx),
    )
    for side in (rival, you):
        side.official_league_rank = found.rank_of(side.entry)
    theirs = add_squad(ctx, board, rival, their_sheet, their_team)
    mine = add_squad(ctx, board, you, own_sheet, corrected.team)
    rival.unshared_players = edges(ctx, board, their_sheet, theirs - mine)
    you.unshared_players = edges(ctx, board, own_sheet, mine - theirs)
    return Rivalry(
        league=found.league.name if found.league else None,
        gameweek=board.week.id,
        stage=board.stage,
        your_lead=you.total_points - rival.total_points,
        rival=rival,
        you=you,
        shared=names_of(ctx.snapshot, sorted(mine & theirs)),
        note=joined(
            None if manager else why_this_rival(found),
            reading_caveat(reader, latest),
            match_caveat(ctx, board),
            f"Any moves that they have made since the GW{latest} deadline are hidden.",
        ),
        card=RivalCardData(live=board.is_moving(ctx.now)),
    )


def why_this_rival(rival: Rival) -> str:
    if rival.league and rival.league.head_to_head:
        return "This is your head-to-head opponent for the gameweek."
    return "This is the manager next to you in FPL's table."


async def find_rival(
    ctx: ToolContext, reader: ManagerClient, own_id: int, manager: str | None, league: str | None
) -> Rival:
    # After a word, a number is part of a name, as in "Team 7".
    if manager and not re.match(r"\s*[a-z]+\s*\d", manager, re.I) and (id_ := entry_id_in(manager)):
        return Rival(id_, None)
    own_leagues = await leagues_of_user(ctx, reader)
    if manager and not league:
        return await rival_in_own_leagues(reader, own_leagues, manager, own_id)
    roll = await roll_named(reader, own_leagues, league)
    if manager:
        return rival_named([roll], manager, own_id)
    return await find_nearest_rival(reader, roll, own_id)


async def fetch_side(
    reader: ManagerClient, board: Scoreboard, entry_id: int, first_gameweek: int
) -> tuple[RivalSide, ManagerGameweek]:
    owner, sheet = await asyncio.gather(
        reader.entry(entry_id), fetch_sheet(reader, entry_id, board)
    )
    if owner is None or sheet is None:
        raise ToolError(f"FPL gives no GW{board.week.id} picks for a team with the id {entry_id}.")
    before = await total_before(reader, entry_id, sheet.picks, first_gameweek)
    moves = await fetch_moves(reader, entry_id, sheet.picks)
    captain_id, chip = sheet.fielded.armband_id or sheet.lineup.captain_id, sheet.picks.chip
    side = RivalSide(
        name=owner.name,
        manager=owner.manager,
        entry=entry_id,
        total_points=before + sheet.net_points,
        points=sheet.net_points,
        hit=sheet.hit or None,
        players_left=len(sheet.left_ids) or None,
        captain=name_of(board.snapshot, captain_id) if captain_id else None,
        armband_passed_to_vice=sheet.vice_has_armband or None,
        chip=chip,
        sold=names_of(board.snapshot, moves.sold_ids) if moves else None,
        bought=names_of(board.snapshot, moves.bought_ids) if moves else None,
        card=ChipNames(chip=CHIP_NAMES[chip] if chip else None, chips_left=[]),
    )
    return side, sheet


async def team_or_none(reader: ManagerClient, entry_id: int) -> Team | None:
    """Without it there is still a gameweek to compare."""
    with suppress(FplError):
        return await fetch_team(reader, entry_id)
    return None


def add_squad(
    ctx: ToolContext, board: Scoreboard, side: RivalSide, sheet: ManagerGameweek, team: Team | None
) -> set[int]:
    """Those to compare: this week's players, and once it is over, those kept for the next."""
    if team and ctx.snapshot.next_gameweek(ctx.now):
        squad = team.squad
        side.chips_left = chips_left(ctx.snapshot.rules, squad.chips_played, squad.gameweek)
        side.card.chips_left = [CHIP_NAMES[chip] for chip in side.chips_left]
        side.free_transfers, side.bank = squad.free_transfers, squad.bank_tenths / 10
    return set(team.squad.purchase_tenths if team and not board.unfinished else sheet.tallies)


def edges(
    ctx: ToolContext, board: Scoreboard, sheet: ManagerGameweek, ids: set[int]
) -> list[DifferentialPlayer]:
    players = [ctx.snapshot.players[id_] for id_ in ids if id_ in ctx.snapshot.players]
    players.sort(key=lambda player: (place_on_pitch(player), -player.price_tenths, player.id))
    rows = [
        DifferentialPlayer(**summary_fields(ctx, player) | {"in_your_squad": None})
        for player in players
    ]
    for row, player in zip(rows, players, strict=True):
        if board.unfinished and (tally := board.tally(player.id)).known:
            row.points, row.state = tally.points, state_of(tally)
            row.multiplier = sheet.fielded.multipliers[player.id]
        elif weeks := ctx.forecast.gameweeks:
            row.expected_points_next = round(ctx.forecast.points(player.id, weeks[0]), 1)
    return rows
