"""Captains side by side, with what each one's expected points are made of."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import Annotated

from pydantic import Field

from chat.tools.advice.basis import (
    NEAR_TIE_POINTS,
    ChipWeeks,
    ComingGameweek,
    armband_reason,
    assumptions,
    chip_weeks,
    forecast_week,
    players_of,
)
from chat.tools.context import ToolContext
from chat.tools.fixture_format import Week, local_time, week_of
from chat.tools.player_summary import PlayerSummary, summary_fields
from chat.tools.players.rows import totals_caveat
from chat.tools.registry import ToolError, ToolResult, tool
from chat.tools.resolve import Name, gameweek_label, resolve_player
from chat.tools.user_team import own_team
from fpldata.advice.selection import LineupOptimizer
from fpldata.advice.squads import ProjectionWindow
from fpldata.game import Chip, Player
from fpldata.rules.transfers import Squad

OPTIONS = 5
MAX_NAMES = 15


class Option(PlayerSummary):
    fixture: str
    expected_points: float
    behind_captain_points: float | None
    expected_minutes: int
    no_minutes_pct: int  # Only then does the vice-captain take over.
    cameo_pct: int | None
    haul_pct: int
    appearance_points: float
    attack_points: float
    clean_sheet_points: float
    other_points: float
    owned_pct: float
    news: str | None
    news_at: str | None
    card: Week


class Crowd(ToolResult):
    note: str = "Captains are hidden until the deadline."
    most_captained_last_gameweek: str | None
    our_guess_at_most_captained: str


class Captains(ToolResult):
    gameweek: int
    among: str
    captain: str | None
    vice: str | None
    near_tie: bool | None
    options: list[Option]
    warnings: list[str] | None
    notes: list[str] | None
    triple_captain: ChipWeeks
    other_managers: Crowd | None


@tool(card="captains", activity="Weighing the captains")
async def rank_captains(
    ctx: ToolContext,
    names: Annotated[Sequence[Name], Field(max_length=MAX_NAMES)] = (),
    gameweek: ComingGameweek | None = None,
) -> Captains:
    """Choose a captain and vice among `names`, or else in the user's squad. Points are undoubled;
    a haul is 10 or more in a match. Also: Triple Captain by week, and whom others captain."""
    week = forecast_week(ctx, gameweek)
    named, warnings = found_and_missed(ctx, names)
    choosing = len(named) > 1
    squad = await known_squad(ctx, wait=not choosing)
    pool = named if choosing else [*named, *default_pool(ctx, squad, week)]
    selector = LineupOptimizer.of(ctx.forecast, list(dict.fromkeys(pool)), week)
    captain_id, vice_id = armbands(selector, squad, bool(named))
    shown = shortlist(selector, named, captain_id, vice_id)
    names_of: dict[int | None, str] = {player.id: player.name for player in shown}
    best = selector.points.get(captain_id or 0, 0)
    rivals = (selector.points[p.id] for p in shown if p.id != captain_id)
    notes = [*assumptions(ctx.forecast, selector), *armband_reason(selector, captain_id, vice_id)]
    tripled = named or (players_of(ctx, squad) if squad else pool)
    return Captains(
        gameweek=week,
        among="those named" if choosing else "your squad" if squad else "all players",
        captain=names_of.get(captain_id),
        vice=names_of.get(vice_id),
        near_tie=(best > 0 and any(abs(best - r) < NEAR_TIE_POINTS for r in rivals)) or None,
        options=[option(ctx, selector, player, best) for player in shown],
        warnings=[*warnings, *not_owned(named, squad)] or None,
        notes=[*notes, *filter(None, [totals_caveat(ctx.snapshot)])] or None,
        triple_captain=triple_captain(ctx, tripled, squad, week),
        other_managers=crowd(ctx) if week == ctx.forecast.gameweeks[0] else None,
    )


def found_and_missed(ctx: ToolContext, names: Sequence[str]) -> tuple[list[Player], list[str]]:
    found, missed = [], []
    for name in names:
        try:
            found.append(resolve_player(ctx, name))
        except ToolError as reason:
            missed.append(str(reason))
    return list(dict.fromkeys(found)), missed


async def known_squad(ctx: ToolContext, wait: bool) -> Squad | None:
    """A choice between named players is not worth waiting on FPL for."""
    squad = (await own_team(ctx)).team.squad if wait or ctx.squad_ready else None
    return squad if squad and squad.purchase_tenths else None


def default_pool(ctx: ToolContext, squad: Squad | None, gameweek: int) -> list[Player]:
    if squad:
        return players_of(ctx, squad)
    points = ProjectionWindow(ctx.forecast, [gameweek]).totals
    return nlargest(OPTIONS, ctx.snapshot.players.values(), key=lambda player: points[player.id])


def armbands(
    selector: LineupOptimizer, squad: Squad | None, named: bool
) -> tuple[int | None, int | None]:
    if named or squad is None:
        return selector.armbands(selector.points)
    lineup = selector.best()
    return lineup.captain_id, lineup.vice_id


def shortlist(
    selector: LineupOptimizer,
    named: list[Player],
    captain_id: int | None,
    vice_id: int | None,
) -> list[Player]:
    """The captain and the vice first. Whoever was named is always on it."""
    ranked = sorted(
        selector.players,
        key=lambda p: (p.id != captain_id, p.id != vice_id, -selector.points[p.id], p.id),
    )
    return [
        player
        for place, player in enumerate(ranked)
        if player in named or (place < OPTIONS and selector.points[player.id] > 0)
    ]


def not_owned(named: list[Player], squad: Squad | None) -> Iterator[str]:
    if squad and (names := [p.name for p in named if p.id not in squad.purchase_tenths]):
        yield f"Not in your squad: {', '.join(names)}."


def option(ctx: ToolContext, selector: LineupOptimizer, player: Player, best: float) -> Option:
    week, gameweek = selector.week[player.id], selector.gameweek
    matches = ctx.forecast.projections(player.id, gameweek)
    cameo = matches[0].play_chance - matches[0].sixty_chance if len(matches) == 1 else None
    return Option(
        **summary_fields(ctx, player),
        fixture=gameweek_label(ctx.snapshot, player.club_id, gameweek),
        expected_points=round(week.points, 1),
        behind_captain_points=max(0, round(round(best, 1) - round(week.points, 1), 1)) or None,
        expected_minutes=round(week.minutes),
        no_minutes_pct=round(100 * (1 - week.play_chance)),
        cameo_pct=None if cameo is None else round(100 * cameo),
        haul_pct=round(100 * week.haul_chance),
        appearance_points=round(week.appearance_points, 1),
        attack_points=round(week.attack_points, 1),
        clean_sheet_points=round(week.clean_sheet_points, 1),
        other_points=round(week.other_points, 1),
        owned_pct=player.ownership_percent,
        news=player.news or None,
        news_at=local_time(ctx, player.news_at) if player.news and player.news_at else None,
        card=week_of(ctx.snapshot, player.club_id, gameweek),
    )


def triple_captain(
    ctx: ToolContext, players: list[Player], squad: Squad | None, gameweek: int
) -> ChipWeeks:
    weeks = [week for week in ctx.forecast.gameweeks if week >= gameweek]
    best = {w: max(players, key=lambda p: ctx.forecast.points(p.id, w)) for w in weeks}
    adds = {week: ctx.forecast.points(player.id, week) for week, player in best.items()}
    chip = chip_weeks(ctx, Chip.TRIPLE_CAPTAIN, squad if ctx.entry_id else None, adds)
    chip.played_on = [best[week].name for week in chip.gameweeks] if chip.gameweeks else None
    return chip


def crowd(ctx: ToolContext) -> Crowd:
    """Managers captain whom they own, and crowd onto the best of those."""
    last = ctx.snapshot.current_gameweek(ctx.now)
    favourite = ctx.snapshot.players.get(last.most_captained_id or 0) if last else None
    points = ProjectionWindow(ctx.forecast, ctx.forecast.gameweeks[:1]).totals
    guess = max(
        ctx.snapshot.players.values(), key=lambda p: p.ownership_percent * points[p.id] ** 4
    )
    return Crowd(
        most_captained_last_gameweek=favourite.name if favourite else None,
        our_guess_at_most_captained=guess.name,
    )
