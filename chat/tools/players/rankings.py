"""Players filtered and ranked in code, so that the model never reads the whole list."""

from typing import Annotated, Literal

import numpy as np
from pydantic import ConfigDict, Field

from chat.tools.context import ToolContext
from chat.tools.naming import Name, clubs_named, player_named
from chat.tools.players.filters import Filters
from chat.tools.players.rows import PlayerRow, PositionName, row_fields, totals_caveat
from chat.tools.players.sorting import Per, Sorting, heading, shown_beside
from chat.tools.players.vacancy import vacancy_of
from chat.tools.registry import Facts, tool
from chat.tools.schedule import GameweekNumber, Horizon, joined, rated_label
from fpldata.form.bookings import next_ban
from fpldata.form.measures import Measure
from fpldata.form.players import recent_matches
from fpldata.game import Player

MAX_ROWS = 25

Price = Annotated[float, Field(ge=0, le=30)]
Percent = Annotated[float, Field(ge=0, le=100)]


class Cells(Facts):
    figures: list[int | float]


class Ranked(PlayerRow):
    """Its other fields are figures, named for their measures."""

    model_config = ConfigDict(extra="allow")

    starts_in_last_5: int | None = None
    next_match: str | None = None
    ban: str | None = None
    card: Cells


class Drawing(Facts):
    title: str
    columns: list[str]


class Ranking(Facts):
    sorted_by: str
    filters: str | None
    matching: int
    players: list[Ranked]
    note: str | None
    card: Drawing


@tool(card="ranking", activity="Ranking players")
def rank_players(
    ctx: ToolContext,
    sort: Measure = Measure.EXPECTED_POINTS,
    *,
    per: Per | None = None,
    order: Literal["highest", "lowest"] = "highest",
    last_gameweeks: GameweekNumber | None = None,
    next_gameweeks: Horizon = 5,
    position: PositionName | None = None,
    clubs: Annotated[list[Name], Field(max_length=20)] | None = None,
    min_price: Price | None = None,
    max_price: Price | None = None,
    min_owned_pct: Percent | None = None,
    max_owned_pct: Percent | None = None,
    min_minutes: Annotated[int, Field(ge=0, le=4000)] | None = None,
    yellow_cards: Annotated[int, Field(ge=0, le=20)] | None = None,
    available_only: bool = False,
    own_squad: bool = False,
    replacing: Name | None = None,
    limit: Annotated[int, Field(ge=1, le=MAX_ROWS)] = 10,
) -> Ranking:
    """Find and rank players. Bounds are inclusive, prices in millions, ownership overall.

    Past measures cover the season or `last_gameweeks`; expected ones cover `next_gameweeks`.
    "Due a goal" is goals_minus_xg, lowest. Rows sorted by yellow_cards say when a ban comes.
    `replacing` keeps to those who could take that player's place: budget, position, club limit.
    """
    sorting = Sorting.of(ctx, sort, per, order == "lowest", last_gameweeks, next_gameweeks)
    filters = Filters(
        position=position,
        clubs=clubs_named(ctx, clubs or []),
        prices=(min_price, max_price),
        ownership=(min_owned_pct, max_owned_pct),
        min_minutes=sorting.minutes_floor if min_minutes is None else min_minutes,
        yellow_cards=yellow_cards,
        available_only=available_only,
        own_squad=own_squad,
        vacancy=vacancy_of(ctx, player_named(ctx, replacing)) if replacing else None,
    )
    rows = sorting.in_order(np.flatnonzero(filters.passing(ctx, sorting)))
    bookings = sort is Measure.YELLOW_CARDS or yellow_cards is not None
    players, columns = table_of(ctx, sorting, rows[:limit], bookings)
    return Ranking(
        sorted_by=sorting.description,
        filters=filters.description,
        matching=len(rows),
        players=players,
        note=joined(sorting.caveat, totals_caveat(ctx.snapshot)),
        card=Drawing(title=sorting.title, columns=columns),
    )


def table_of(
    ctx: ToolContext, sorting: Sorting, rows: list[int], bookings: bool
) -> tuple[list[Ranked], list[str]]:
    beside = shown_beside(sorting)
    columns = {sorting.field: sorting.figures} | {m.value: sorting.window.column(m) for m in beside}
    headings = [heading(sorting.measure, sorting.per), *map(heading, beside)]
    figures = {field: rounded(column[rows].tolist()) for field, column in columns.items()}
    players = [sorting.window.totals.players[row] for row in rows]
    ranked = [
        ranked_row(ctx, sorting, player, {f: cells[place] for f, cells in figures.items()})
        for place, player in enumerate(players)
    ]
    for row, player in zip(ranked, players, strict=True):
        row.ban = ban_text(ctx, player) if bookings else None
    return ranked, [
        title for title, field in zip(headings, columns, strict=True) if field != Measure.PRICE
    ]


def rounded(figures: list[float]) -> list[int | float]:
    """Alike down a column: whole numbers if all are, and two places only if all are small."""
    if all(figure == int(figure) for figure in figures):
        return [int(figure) for figure in figures]
    places = 2 if max(map(abs, figures)) < 2 else 1
    return [round(figure, places) + 0.0 for figure in figures]


def ranked_row(
    ctx: ToolContext, sorting: Sorting, player: Player, figures: dict[str, int | float]
) -> Ranked:
    recent, coming = recent_matches(ctx.snapshot, player), sorting.window.coming
    return Ranked(
        **figures | row_fields(ctx, player),
        starts_in_last_5=sum(match.starts for match in recent) if recent else None,
        next_match=rated_label(ctx.snapshot, player.club_id, coming[0]) if coming else None,
        card=Cells(figures=[cell for field, cell in figures.items() if field != Measure.PRICE]),
    )


def ban_text(ctx: ToolContext, player: Player) -> str:
    if not (ban := next_ban(ctx.snapshot, player)):
        return "no cut-off left"
    return f"{ban.matches_out}-match ban at {ban.yellow_cards} by club match {ban.by_club_match}"
