"""A player's chances in each coming match, with each match of a double apart."""

from chat.tools.context import ToolContext
from chat.tools.percentages import whole_pct
from chat.tools.registry import ToolResult
from chat.tools.resolve import fixture_label
from fpldata.forecast.projections import Projection
from fpldata.game import Player, Position
from fpldata.stats.measures import CHANCES, Measure

HEADINGS = {
    Measure.START_PCT: "Start",
    Measure.GOAL_PCT: "Goal",
    Measure.ASSIST_PCT: "Assist",
    Measure.CLEAN_SHEET_PCT: "CS",
    Measure.DEFCON_PCT: "DefCon",
    Measure.HAUL_PCT: "10+",
}
UNPAID = {Position.GKP: {Measure.DEFCON_PCT}, Position.FWD: {Measure.CLEAN_SHEET_PCT}}


class ChanceTable(ToolResult):
    headings: list[str]
    rows: list[tuple[int, str, list[int]]]  # The gameweek, the opponent and the figures.


class MatchChances(ToolResult):
    """Each list lines up with `matches`, and allows for his not playing."""

    matches: list[str]
    start_pct: list[int]
    goal_pct: list[int]
    assist_pct: list[int]
    clean_sheet_pct: list[int] | None = None
    defcon_pct: list[int] | None = None
    haul_pct: list[int]
    card: ChanceTable


def list_match_chances(ctx: ToolContext, player: Player, weeks: list[int]) -> MatchChances | None:
    matches = [(week, m) for week in weeks for m in ctx.forecast.projections(player.id, week)]
    if not matches:
        return None
    measures = [measure for measure in CHANCES if measure not in UNPAID.get(player.position, ())]
    rows = [
        (week, label_match(ctx, player, match), [read_pct(match, each) for each in measures])
        for week, match in matches
    ]
    return MatchChances(
        matches=[f"GW{week} {opponent}" for week, opponent, _ in rows],
        card=ChanceTable(headings=[HEADINGS[measure] for measure in measures], rows=rows),
        **{measure.value: [row[2][n] for row in rows] for n, measure in enumerate(measures)},
    )


def describe_double(ctx: ToolContext, player: Player, measure: Measure) -> str | None:
    """ "ARS (H) 41%, BUR (A) 55%", if the measure is a chance and his next gameweek is a double."""
    if measure not in CHANCES:
        return None
    matches = ctx.forecast.projections(player.id, ctx.forecast.gameweeks[0])
    parts = [f"{label_match(ctx, player, match)} {read_pct(match, measure)}%" for match in matches]
    return ", ".join(parts) if len(parts) > 1 else None


def label_match(ctx: ToolContext, player: Player, match: Projection) -> str:
    return fixture_label(ctx.snapshot, ctx.snapshot.fixtures[match.fixture_id], player.club_id)


def read_pct(match: Projection, measure: Measure) -> int:
    return whole_pct(getattr(match, CHANCES[measure]))
