"""The rest of the season: its blanks and doubles, where the chips go, and postponed matches."""

from collections.abc import Sequence
from dataclasses import dataclass

from chat.tools.context import ToolContext
from chat.tools.planning.season import PlacedChip, PlacedChipCard
from fpldata.postponed import find_landing_gameweeks
from fpldata.stats.gameweeks import blanks_and_doubles


@dataclass(frozen=True)
class UpcomingWeek:
    gameweek: int
    has_doubles: bool
    has_blanks: bool
    chip: PlacedChipCard | None


@dataclass(frozen=True)
class PostponedRow:
    fixture_id: int
    name: str
    landing_gameweeks: list[int]
    placed_in: int | None


def list_season_weeks(ctx: ToolContext, placed: Sequence[PlacedChip] = ()) -> list[UpcomingWeek]:
    chips = {each.gameweek: each.card for each in placed}
    coming = ctx.snapshot.coming_gameweeks(ctx.now)
    uneven = blanks_and_doubles(ctx.snapshot, coming)
    return [
        UpcomingWeek(
            gameweek,
            has_doubles=gameweek in uneven and bool(uneven[gameweek].double_club_ids),
            has_blanks=gameweek in uneven and bool(uneven[gameweek].blank_club_ids),
            chip=chips.get(gameweek),
        )
        for gameweek in coming
    ]


def list_postponed(ctx: ToolContext) -> list[PostponedRow]:
    published = ctx.snapshot.published
    return [
        PostponedRow(
            fixture.id,
            published.fixture_name(fixture),
            find_landing_gameweeks(published, fixture, ctx.now),
            ctx.team_state.placed_matches.get(fixture.id),
        )
        for fixture in published.gameweek_fixtures(None)
    ]
