"""Who starts, who wears the armband and the order of the bench."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from chat.tools.advice.basis import (
    ChipWeeks,
    ComingGameweek,
    Typed,
    armband_reason,
    assumptions,
    chip_weeks,
    forecast_week,
    players_of,
)
from chat.tools.context import ToolContext
from chat.tools.pitch import Pitch, pitch
from chat.tools.players.rows import percent
from chat.tools.registry import ToolResult, tool
from chat.tools.resolve import gameweek_label
from chat.tools.team.squad_facts import basis_of, warnings_about
from chat.tools.user_team import team_meant
from fpldata.advice.autosub_value import OUTFIELD
from fpldata.advice.selection import LineupOptimizer
from fpldata.game import Chip, Player, Position, Status
from fpldata.managers.squad import Team
from fpldata.rules.chips import CHIP_NAMES, unused_windows
from fpldata.rules.lineups import Lineup, best_lineup
from fpldata.stats.flags import flag_sentence

LIKELY_TO_PLAY, SAFE = 0.6, 0.85
CHIP_WARNING_GAMEWEEKS = 4


class Pick(ToolResult):
    name: str
    position: Position
    fixture: str
    expected_points: float
    play_pct: int | None
    points_if_playing: float | None


class LineupAdvice(ToolResult):
    name: str
    gameweek: int
    basis: str
    formation: str
    captain: str | None
    vice: str | None
    active_chip: str | None
    expected_points_with_subs: float
    of_which_subs_and_vice_points: float
    changes: list[str] | None  # From the lineup as last picked. Empty: it is already right.
    changes_gain_points: float | None  # Over the lineup as picked, also with substitutes.
    warnings: list[str] | None
    reasons: list[str] | None
    players_with_a_match: int
    starters: list[Pick]
    bench: list[Pick]
    bench_expected_points: float
    bench_boost: ChipWeeks | None = None
    card: Pitch


@tool(card="lineup", activity="Picking the lineup")
async def pick_lineup(
    ctx: ToolContext, typed: Typed | None = None, gameweek: ComingGameweek | None = None
) -> LineupAdvice:
    """The best eleven, captain, vice and bench order, allowing for automatic substitutions; what
    to change; flags and blanks; and what a Bench Boost adds by week. For "g2g?" or "A or B?"."""
    week = forecast_week(ctx, gameweek)
    resolved = await team_meant(ctx, typed, partial=True)
    team, left_out = resolved.team, resolved.left_out
    advice = lineup_advice(ctx, team, week, left_out)
    if advice.bench:
        advice.bench_boost = bench_boost(ctx, team, week)
    return advice


def lineup_advice(
    ctx: ToolContext, team: Team, gameweek: int, left_out: Sequence[str] = ()
) -> LineupAdvice:
    snapshot, players = ctx.snapshot, players_of(ctx, team.squad)
    chip = team.squad.chips_played.get(gameweek)
    selector = LineupOptimizer.of(ctx.forecast, players, gameweek, chip)
    lineup, points = selector.best(), selector.points
    gain = selector.total(lineup) - selector.total(team.lineup) if team.lineup else 0
    names: dict[int | None, str] = {player.id: player.name for player in players}
    lines = Counter(snapshot.players[player_id].position for player_id in lineup.starters)
    troubles = [*left_out, *warnings_about(snapshot, team, players), *worries(selector, lineup)]
    figures = {player_id: f"{figure:.1f} xP" for player_id, figure in points.items()}
    promoted = set(lineup.starters) & set(team.lineup.bench if team.lineup else ())
    return LineupAdvice(
        name=team.name or "Typed squad",
        gameweek=gameweek,
        basis=basis_of(snapshot, team, corrected=is_corrected(ctx, team)),
        formation="-".join(str(lines[position]) for position in OUTFIELD),
        captain=names.get(lineup.captain_id),
        vice=names.get(lineup.vice_id),
        active_chip=chip and CHIP_NAMES[chip],
        expected_points_with_subs=round(selector.total(lineup), 1),
        of_which_subs_and_vice_points=round(selector.cover(lineup), 1),
        changes=list(changes(names, team.lineup, lineup)) if team.lineup else None,
        changes_gain_points=max(0, round(gain, 1)) or None,
        warnings=[*troubles, *expiring_chips(ctx, team)] or None,
        reasons=[*assumptions(ctx.forecast, selector), *reasons(selector, lineup)] or None,
        players_with_a_match=sum(week.matches > 0 for week in selector.week.values()),
        starters=[pick(selector, snapshot.players[i], benched=False) for i in lineup.starters],
        bench=[pick(selector, snapshot.players[i], benched=True) for i in lineup.bench],
        bench_expected_points=round(sum(points[i] for i in lineup.bench), 1),
        card=pitch(snapshot, lineup, gameweek, figures, dict.fromkeys(promoted, "In")),
    )


def is_corrected(ctx: ToolContext, team: Team) -> bool:
    own = team.entry_id == ctx.entry_id
    return own and bool(ctx.team_state.own.corrections)


def pick(selector: LineupOptimizer, player: Player, benched: bool) -> Pick:
    week = selector.week[player.id]
    matters = week.matches and (benched or week.play_chance < SAFE)
    return Pick(
        name=player.name,
        position=player.position,
        fixture=gameweek_label(selector.snapshot, player.club_id, selector.gameweek),
        expected_points=round(week.points, 1),
        play_pct=percent(week.play_chance) if matters else None,
        points_if_playing=round(week.points_if_playing, 1) if matters and week.points else None,
    )


def changes(names: dict[int | None, str], picked: Lineup, best: Lineup) -> Iterator[str]:
    if promoted := [names[i] for i in best.starters if i in picked.bench]:
        dropped = [names[i] for i in picked.starters if i in best.bench]
        yield f"Start {', '.join(promoted)}; bench {', '.join(dropped)}."
    if best.captain_id and best.captain_id != picked.captain_id:
        yield f"Captain {names[best.captain_id]}."
    if best.vice_id and best.vice_id != picked.vice_id:
        yield f"Make {names[best.vice_id]} vice-captain."
    if best.bench[1:] != picked.bench[1:]:
        yield f"Bench order: {', '.join(names[i] for i in best.bench[1:])}."


def worries(selector: LineupOptimizer, lineup: Lineup) -> Iterator[str]:
    """Every flag, and any starter who has no match or may well not play."""
    for player in selector.players:
        week, starts = selector.week[player.id], player.id in lineup.starters
        if player.status not in (Status.AVAILABLE, Status.GONE):
            yield flag_sentence(player)
        elif starts and week.matches and 0 < week.play_chance < LIKELY_TO_PLAY:
            yield f"{player.name} may not play: we give him {week.play_chance:.0%}."
    idle = [p for p in selector.players if not selector.week[p.id].matches]
    if idle:
        yield f"No match in GW{selector.gameweek}: {', '.join(p.name for p in idle)}."
    if short := sum(not selector.week[i].play_chance for i in lineup.starters):
        yield f"{short} of the best eleven will not play, and no substitute can fill in."


def reasons(selector: LineupOptimizer, lineup: Lineup) -> Iterator[str]:
    """For whatever departs from the plain order of expected points."""
    snapshot, points = selector.snapshot, selector.points
    plain = best_lineup(snapshot.rules, selector.players, points)
    for player_id in (i for i in lineup.starters if i in plain.bench):
        if selector.week[player_id].play_chance < SAFE:
            name = snapshot.players[player_id].name
            yield f"{name} is worth the risk: if he does not play, a substitute comes on."
    for first, second in pairwise(lineup.bench[1:]):
        if points[second] > points[first] + 0.1 and selector.week[first].play_chance < SAFE:
            name = snapshot.players[first].name
            yield f"{name} is high on the bench, as he is only brought on if he plays."
    yield from armband_reason(selector, lineup.captain_id, lineup.vice_id)


def expiring_chips(ctx: ToolContext, team: Team) -> Iterator[str]:
    squad = team.squad
    windows = unused_windows(ctx.snapshot.rules, squad.chips_played, squad.gameweek)
    ending = [w for w in windows if w.last_gameweek < squad.gameweek + CHIP_WARNING_GAMEWEEKS]
    if ending and team.picks_gameweek:
        names = ", ".join(CHIP_NAMES[window.chip] for window in ending)
        yield f"Lost if not played by GW{ending[0].last_gameweek}: {names}."


def bench_boost(ctx: ToolContext, team: Team, gameweek: int) -> ChipWeeks:
    """With today's squad. The gain is less than the bench's points, as some come on anyway."""
    players = players_of(ctx, team.squad)
    adds = {}
    for week in (week for week in ctx.forecast.gameweeks if week >= gameweek):
        plain = LineupOptimizer.of(ctx.forecast, players, week)
        lineup = best_lineup(ctx.snapshot.rules, players, plain.points)
        boosted = LineupOptimizer.of(ctx.forecast, players, week, Chip.BENCH_BOOST)
        adds[week] = boosted.total(lineup) - plain.total(lineup)
    return chip_weeks(ctx, Chip.BENCH_BOOST, team.squad if team.picks_gameweek else None, adds)
