"""Runs of fixtures from each club's side, and the season's blanks and doubles."""

from collections import Counter
from collections.abc import Collection
from statistics import fmean
from typing import Annotated, Literal

from pydantic import Field

from chat.tools.context import ToolContext
from chat.tools.fixture_format import (
    SEASON_OVER,
    GameweekNumber,
    Week,
    gameweek_numbered,
    joined,
    kickoff_time,
    matches_in,
    pairing,
    rated_label,
    week_of,
)
from chat.tools.freshness import age_caveat
from chat.tools.registry import ToolResult, tool
from chat.tools.resolve import Name, resolve_clubs
from fpldata.game import Club, Fixture
from fpldata.stats.outlook import clean_sheet_chance, goals_for

MAX_GAMEWEEKS = 12
MAX_WITH_TIMES = 2
# One more than the hardest rating, so that any match is worth more than a blank.
NO_MATCH_DIFFICULTY = 6

Basis = Literal["difficulty", "clean_sheets", "attack"]


class FixturesCardData(ToolResult):
    short_name: str
    weeks: list[Week]


class FixtureRun(ToolResult):
    name: str
    fixtures: list[str]
    kickoffs: list[str] | None = None
    matches: int
    average_difficulty: float | None
    expected_clean_sheets: float | None = None
    expected_goals: float | None = None
    card: FixturesCardData


class BlankDoubleWeek(ToolResult):
    """A gameweek in which some clubs play twice or not at all."""

    gameweek: int
    double: list[str] | None
    blank: list[str] | None
    your_doubling: list[str] | None = None
    your_blanking: list[str] | None = None
    your_players_with_a_match: int | None = None


class Fixtures(ToolResult):
    gameweeks: list[int]
    ranked_by: Basis | None
    clubs: list[FixtureRun]
    blanks_and_doubles: list[BlankDoubleWeek]
    unscheduled: list[str] | None
    note: str | None


@tool(card="fixtures", activity="Looking up fixtures")
def get_fixtures(
    ctx: ToolContext,
    clubs: Annotated[list[Name], Field(max_length=20)] | None = None,
    from_gameweek: GameweekNumber | None = None,
    gameweeks: Annotated[int, Field(ge=1, le=MAX_GAMEWEEKS)] = 5,
    rank_by: Basis = "difficulty",
    limit: Annotated[int, Field(ge=1, le=20)] = 20,
) -> Fixtures:
    """Clubs' fixtures from the next gameweek or any other; past ones come with scores.

    With no clubs, a ticker: best run first. Also lists those clubs' confirmed blanks and doubles
    to come, with the user's players in each, and postponed matches that have no date.
    """
    weeks = window(ctx, from_gameweek, gameweeks)
    chosen = resolve_clubs(ctx, clubs) if clubs else list(ctx.snapshot.clubs.values())
    ahead = ctx.snapshot.gameweeks[weeks[0]].deadline > ctx.now
    ranked = sorted(chosen, key=lambda c: (ahead and -worth(ctx, c, weeks, rank_by), c.name))
    runs = [run_of(ctx, club, weeks, ahead, len(chosen)) for club in ranked[:limit]]
    postponed = [f for f in ctx.snapshot.gameweek_fixtures(None) if involves(f, chosen)]
    return Fixtures(
        gameweeks=weeks,
        ranked_by=rank_by if ahead and len(chosen) > 1 else None,
        clubs=runs,
        blanks_and_doubles=irregular_gameweeks(ctx, chosen),
        unscheduled=[pairing(ctx.snapshot, fixture) for fixture in postponed] or None,
        note=joined(age_caveat(ctx), None if from_gameweek or ahead else SEASON_OVER),
    )


def window(ctx: ToolContext, first: int | None, count: int) -> list[int]:
    if first:
        gameweek_numbered(ctx.snapshot, first)
        return [week for week in ctx.snapshot.gameweeks if week >= first][:count]
    return ctx.snapshot.coming_gameweeks(ctx.now, count) or list(ctx.snapshot.gameweeks)[-count:]


def involves(fixture: Fixture, clubs: list[Club]) -> bool:
    return any(club.id in (fixture.home_id, fixture.away_id) for club in clubs)


def worth(ctx: ToolContext, club: Club, weeks: list[int], basis: Basis) -> float:
    """Summed over matches, so that a double counts twice and a blank not at all."""
    matches = matches_in(ctx.snapshot, club.id, weeks)
    if basis == "difficulty":
        return sum(NO_MATCH_DIFFICULTY - match.difficulty(club.id) for match in matches)
    figure = goals_for if basis == "attack" else clean_sheet_chance
    return sum(figure(ctx.snapshot, club.id, match) for match in matches)


def run_of(ctx: ToolContext, club: Club, weeks: list[int], ahead: bool, among: int) -> FixtureRun:
    snapshot, matches = ctx.snapshot, matches_in(ctx.snapshot, club.id, weeks)
    ratings = [match.difficulty(club.id) for match in matches]
    run = FixtureRun(
        name=club.name,
        fixtures=[rated_label(snapshot, club.id, week) for week in weeks],
        matches=len(matches),
        average_difficulty=round(fmean(ratings), 1) if ratings else None,
        card=FixturesCardData(
            short_name=club.short_name, weeks=[week_of(snapshot, club.id, w) for w in weeks]
        ),
    )
    if among <= MAX_WITH_TIMES:
        run.kickoffs = [kickoff_time(ctx, match) for match in matches]
        drawn = (opponent for week in run.card.weeks for opponent in week.opponents)
        for opponent, kickoff in zip(drawn, run.kickoffs, strict=True):
            opponent.kickoff = kickoff
    if ahead:
        run.expected_clean_sheets = round(worth(ctx, club, weeks, "clean_sheets"), 1)
        run.expected_goals = round(worth(ctx, club, weeks, "attack"), 1)
    return run


def irregular_gameweeks(ctx: ToolContext, clubs: list[Club]) -> list[BlankDoubleWeek]:
    weeks = ctx.snapshot.coming_gameweeks(ctx.now)
    return [found for week in weeks if (found := irregular(ctx, week, clubs))]


def irregular(ctx: ToolContext, gameweek: int, clubs: Collection[Club]) -> BlankDoubleWeek | None:
    snapshot = ctx.snapshot
    played = Counter(
        c for f in snapshot.gameweek_fixtures(gameweek) for c in (f.home_id, f.away_id)
    )
    double = [club.short_name for club in clubs if played[club.id] > 1]
    blank = [club.short_name for club in clubs if not played[club.id]]
    if not (double or blank):
        return None
    found = BlankDoubleWeek(gameweek=gameweek, double=double or None, blank=blank or None)
    if ctx.owned_ids and len(clubs) == len(snapshot.clubs):
        owned = [snapshot.players[player_id] for player_id in sorted(ctx.owned_ids)]
        found.your_doubling = [p.name for p in owned if played[p.club_id] > 1] or None
        found.your_blanking = [p.name for p in owned if not played[p.club_id]] or None
        found.your_players_with_a_match = sum(played[p.club_id] > 0 for p in owned)
    return found
