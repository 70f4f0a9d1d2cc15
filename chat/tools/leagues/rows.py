"""Managers as a league's table lists them."""

from chat.tools.context import ToolContext
from chat.tools.live.scorers import name_of, names_of
from chat.tools.registry import ToolResult
from fpldata.api.leagues import Member
from fpldata.game import Chip
from fpldata.managers.client import ManagerClient
from fpldata.managers.points import ManagerGameweek, fetch_moves
from fpldata.managers.table import H2HMatch, StandingRow
from fpldata.rules.chips import CHIP_NAMES

MAX_MOVES_NAMED = 5


class PicksSummary(ToolResult):
    """What a manager did in a gameweek."""

    hit: int | None = None
    captain: str | None = None  # Whoever has the armband.
    armband_passed_to_vice: bool | None = None
    chip: Chip | None = None
    players_left: int | None = None
    net_transfers: int | None = None
    sold: list[str] | None = None
    bought: list[str] | None = None


class LeagueRow(PicksSummary):
    name: str
    manager: str | None
    entry: int | None
    is_you: bool | None
    rank: int | None = None
    places_gained: int | None = None
    points: int | None = None
    total: int | None = None
    league_points: int | None = None  # In place of a total, in a head-to-head league.
    won: int | None = None
    drawn: int | None = None
    lost: int | None = None
    won_drawn_lost: str | None = None
    win_pct: float | None = None  # Of the league, at the end of the season.
    card: str | None = None  # The chip's name.


class H2HSide(ToolResult):
    name: str
    points: int | None
    players_left: int | None


class H2HMatchRow(ToolResult):
    sides: list[H2HSide]
    is_yours: bool | None
    winner: str | None = None  # Of a knock-out, which a level score does not show.


def team_name(member: Member) -> str:
    return member.team if member.entry_id else "Average"


def member_row(ctx: ToolContext, member: Member) -> LeagueRow:
    return LeagueRow(
        name=team_name(member),
        manager=member.manager if member.entry_id else None,
        entry=member.entry_id,
        is_you=(bool(ctx.entry_id) and member.entry_id == ctx.entry_id) or None,
    )


async def place_row(
    ctx: ToolContext, client: ManagerClient, head_to_head: bool, place: StandingRow
) -> LeagueRow:
    member = place.member
    row = member_row(ctx, member)
    row.rank, row.points = place.rank, place.points
    row.places_gained = place.places_gained or None
    if head_to_head:
        row.league_points = place.total
        row.won, row.drawn, row.lost = member.won, member.drawn, member.lost
        row.won_drawn_lost = f"{member.won}-{member.drawn}-{member.lost}"
    else:
        row.total = place.total
    if place.sheet and member.entry_id:
        await add_picks(client, row, member.entry_id, place.sheet)
        row.card = CHIP_NAMES[row.chip] if row.chip else None
    if (row.net_transfers or 0) > MAX_MOVES_NAMED:
        row.sold = row.bought = None
    return row


async def add_picks(
    client: ManagerClient, row: PicksSummary, entry_id: int, sheet: ManagerGameweek
) -> None:
    captain_id = sheet.fielded.armband_id or sheet.lineup.captain_id
    row.captain = name_of(client.snapshot, captain_id) if captain_id else None
    row.armband_passed_to_vice, row.chip = sheet.vice_has_armband or None, sheet.picks.chip
    row.hit, row.players_left = sheet.hit or None, len(sheet.left_ids) or None
    if moves := await fetch_moves(client, entry_id, sheet.picks):
        row.net_transfers = len(moves.bought_ids) or None
        row.sold, row.bought = (names_of(client.snapshot, ids) for ids in moves)


def match_rows(matches: list[H2HMatch], own: StandingRow | None) -> list[H2HMatchRow]:
    """The user's comes first, with the user first in it."""
    listed = [match_row(match, own.member.entry_id if own else 0) for match in matches]
    return sorted(listed, key=lambda match: not match.is_yours)


def match_row(match: H2HMatch, own_id: int | None) -> H2HMatchRow:
    pair = sorted((match.first, match.second), key=lambda place: place.member.entry_id != own_id)
    winner = match.pairing.winner if match.pairing.is_knockout else None
    return H2HMatchRow(
        sides=[*map(match_side, pair)],
        is_yours=pair[0].member.entry_id == own_id or None,
        winner=team_name(winner) if winner else None,
    )


def match_side(place: StandingRow) -> H2HSide:
    left = len(place.sheet.left_ids) if place.sheet else None
    return H2HSide(name=team_name(place.member), points=place.points, players_left=left or None)
