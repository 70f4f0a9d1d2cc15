"""Two cheap players who share one place in the eleven, by turns."""

from heapq import nlargest
from itertools import combinations

from chat.tools.advice.common import Price, affordable, forecast_weeks
from chat.tools.context import ToolContext
from chat.tools.fixture_format import Horizon, Week, span, week_of
from chat.tools.player_summary import PlayerSummary, summary_fields
from chat.tools.players.rows import PositionName
from chat.tools.registry import ToolError, ToolResult, tool
from chat.tools.resolve import Name, resolve_player
from fpldata.advice.squads import ProjectionWindow
from fpldata.game import Player, Position

CANDIDATES = 24
SHOWN = 3


class Turn(ToolResult):
    name: str
    week: Week


class Pair(ToolResult):
    name: str
    players: list[PlayerSummary]
    cost: float
    expected_points: float
    gain_over_one_alone_points: float
    start: list[str]
    points_by_gameweek: list[float]
    card: list[Turn]


class Rotation(ToolResult):
    period: str
    gameweeks: list[int]
    position: Position
    max_price: float | None
    pairs: list[Pair]


@tool(card="rotation", activity="Pairing fixtures")
def find_rotation(
    ctx: ToolContext,
    position: PositionName = Position.GKP,
    max_price: Price | None = None,
    partner: Name | None = None,
    gameweeks: Horizon = 8,
) -> Rotation:
    """Pairs who rotate best, starting the better one each week. `max_price` is for each, and
    `partner` fixes one of the two."""
    weeks = forecast_weeks(ctx, gameweeks)
    run, fixed = (
        ProjectionWindow(ctx.forecast, weeks),
        resolve_player(ctx, partner) if partner else None,
    )
    position = fixed.position if fixed else position
    others = (p for p in affordable(ctx, position, max_price) if p != fixed and run.totals[p.id])
    best = nlargest(CANDIDATES, others, key=lambda player: run.totals[player.id])
    pairs = [(fixed, other) for other in best] if fixed else list(combinations(best, 2))
    if not pairs:
        raise ToolError(f"Too few {position}s at that price are expected to play. Allow more.")
    ranked = nlargest(
        SHOWN, pairs, key=lambda two: sum(max(w[p.id] for p in two) for w in run.weeks)
    )
    return Rotation(
        period=span(weeks),
        gameweeks=weeks,
        position=position,
        max_price=max_price,
        pairs=[pair(ctx, run, weeks, two) for two in ranked],
    )


def pair(
    ctx: ToolContext, run: ProjectionWindow, weeks: list[int], two: tuple[Player, Player]
) -> Pair:
    turns = [max(two, key=lambda player: week[player.id]) for week in run.weeks]
    points = [week[player.id] for week, player in zip(run.weeks, turns, strict=True)]
    return Pair(
        name=" + ".join(player.name for player in two),
        players=[PlayerSummary(**summary_fields(ctx, player)) for player in two],
        cost=sum(player.price_tenths for player in two) / 10,
        expected_points=round(sum(points), 1),
        gain_over_one_alone_points=round(sum(points) - max(run.totals[p.id] for p in two), 1),
        start=[player.name for player in turns],
        points_by_gameweek=[round(figure, 1) for figure in points],
        card=[
            Turn(name=p.name, week=week_of(ctx.snapshot, p.club_id, week, round(figure, 1)))
            for week, p, figure in zip(weeks, turns, points, strict=True)
        ],
    )
