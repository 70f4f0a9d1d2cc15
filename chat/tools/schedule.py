"""Gameweeks, fixtures and times as tools take them and as results give them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from pydantic import Field

from chat.tools.context import ToolContext
from chat.tools.naming import fixture_label
from chat.tools.registry import Facts, ToolError
from fpldata.game import Gameweek
from fpldata.snapshot import Snapshot

MAX_GAMEWEEK = 50
NO_FORECAST = "There is no forecast yet, so no expected points."
SEASON_OVER = "The season's last deadline has passed: no gameweek is left to pick for."

GameweekNumber = Annotated[int, Field(ge=1, le=MAX_GAMEWEEK)]
Horizon = Annotated[int, Field(ge=1, le=8, description="How many coming gameweeks.")]


class Opponent(Facts):
    club: str
    venue: str
    difficulty: int


class Week(Facts):
    """A club's gameweek, for drawing: no opponent in a blank and two in a double."""

    gameweek: int
    opponents: list[Opponent]
    figure: float | None = None


def gameweek_numbered(snapshot: Snapshot, number: int) -> Gameweek:
    if number not in snapshot.gameweeks:
        raise ToolError(f"Gameweeks run from 1 to {max(snapshot.gameweeks)}.")
    return snapshot.gameweeks[number]


def coming_gameweeks(ctx: ToolContext, count: int) -> list[int]:
    return [week.id for week in ctx.snapshot.gameweeks.values() if week.deadline > ctx.now][:count]


def span(gameweeks: Sequence[int]) -> str:
    first, last = gameweeks[0], gameweeks[-1]
    return f"GW{first}" if first == last else f"GW{first}-{last}"


def local_time(ctx: ToolContext, moment: datetime) -> str:
    local = moment.astimezone(ctx.time_zone)
    return f"{local:%a} {local.day} {local:%b %H:%M %Z}"


def rated_label(snapshot: Snapshot, club_id: int, gameweek: int) -> str:
    """ "ARS (H) 5 + BUR (A) 2": each opponent, the venue and FPL's difficulty; or "blank"."""
    fixtures = snapshot.club_fixtures_in(club_id, gameweek)
    labels = (f"{fixture_label(snapshot, f, club_id)} {f.difficulty(club_id)}" for f in fixtures)
    return " + ".join(labels) or "blank"


def week_of(snapshot: Snapshot, club_id: int, gameweek: int, figure: float | None = None) -> Week:
    opponents = [
        Opponent(
            club=snapshot.clubs[fixture.opponent_id(club_id)].short_name,
            venue="H" if fixture.home_id == club_id else "A",
            difficulty=fixture.difficulty(club_id),
        )
        for fixture in snapshot.club_fixtures_in(club_id, gameweek)
    ]
    return Week(gameweek=gameweek, opponents=opponents, figure=figure)


def forecast_caveat(ctx: ToolContext) -> str | None:
    if not coming_gameweeks(ctx, 1):
        return SEASON_OVER
    return None if ctx.forecast.gameweeks else NO_FORECAST


def joined(*notes: str | None) -> str | None:
    return " ".join(filter(None, notes)) or None
