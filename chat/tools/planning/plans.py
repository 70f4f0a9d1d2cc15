"""The best transfers over the coming gameweeks."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from chat.tools.arguments import Names
from chat.tools.context import ToolContext
from chat.tools.fixture_format import GameweekNumber, Horizon
from chat.tools.pitch import Pitch, pitch
from chat.tools.planning.arguments import (
    ChipRequests,
    planner_for,
    resolve_bans,
    resolve_chips,
    resolve_owned,
    resolve_wanted,
)
from chat.tools.planning.results import PlanResult, describe_plan, headline, rounded
from chat.tools.registry import ToolResult, tool
from chat.tools.team.transfers import Count, Millions, with_money
from chat.tools.user_team import EntryId, team_meant
from fpldata.game import Chip
from fpldata.planner.problem import Plan, PlannedWeek
from fpldata.planner.request import PlanRequest
from fpldata.rules.chips import CHIP_NAMES, chips_left


class PlanCard(ToolResult):
    title: str
    pitch: Pitch
    unused_chips: list[str]


class TransferPlan(PlanResult):
    points_gained_with_no_later_moves: float | None  # By this week's transfers.
    chips_not_considered: list[Chip] | None  # Still held, and not asked for.
    starters: list[str]
    bench: list[str]
    league_matches_before_deadline: int | None
    card: PlanCard


@tool(card="plan", activity="Planning your transfers")
async def plan_transfers(
    ctx: ToolContext,
    horizon: Horizon | None = None,
    keep: Names = (),
    ban: Annotated[Names, Field(description="Players or clubs. Sold now if owned.")] = (),
    buy: Names = (),
    buy_by_gameweek: GameweekNumber | None = None,
    max_hits: Annotated[Count | None, Field(description="Paid moves a week.")] = None,
    max_moves: Count | None = None,
    max_moves_this_week: Count | None = None,
    leave_in_bank: Millions = 0,
    chips: Annotated[ChipRequests, Field(description="No gameweek: its best, or kept.")] = (),
    free_transfers: Count | None = None,
    bank: Millions | None = None,
    entry: EntryId | None = None,
) -> TransferPlan:
    """The optimal transfers, captain and lineup week by week, beside rolling and the next best.
    For "what do I do", "roll?" and "how do I get X". Gains, margins and costs are for the whole
    plan, in points after hits, counting nearer weeks more, and saved transfers, chips and bench."""
    resolved = await team_meant(ctx, entry=entry)
    team = with_money(ctx, resolved.team, bank, free_transfers)
    planner = planner_for(ctx, replace(resolved, team=team))
    squad = planner.squad
    ban_ids, ban_club_ids = resolve_bans(ctx, ban, squad.purchase_tenths)
    request = PlanRequest(
        horizon=horizon,
        keep_ids=tuple(player.id for player in resolve_owned(ctx, squad, keep)),
        ban_ids=ban_ids,
        ban_club_ids=ban_club_ids,
        buy_ids=resolve_wanted(ctx, squad, buy),
        buy_by_gameweek=buy_by_gameweek,
        max_hits=max_hits,
        max_moves=max_moves,
        max_moves_this_week=max_moves_this_week,
        min_bank_tenths=round(leave_in_bank * 10),
        chips=resolve_chips(chips),
    )
    advice = await planner.plan(request)
    first, players = advice.best.weeks[0], ctx.snapshot.players
    held = chips_left(ctx.snapshot.rules, squad.chips_played, squad.gameweek)
    offered = {option.chip for option in advice.problem.chips}
    unused = [chip for chip in held if chip not in offered]
    return TransferPlan(
        **dict(describe_plan(planner, advice, resolved.is_corrected)),
        points_gained_with_no_later_moves=rounded(planner.first_moves_gain(advice.best)),
        chips_not_considered=unused or None,
        starters=[players[id_].name for id_ in first.lineup.starters],
        bench=[players[id_].name for id_ in first.lineup.bench],
        league_matches_before_deadline=matches_to_come(ctx, first.gameweek) or None,
        card=PlanCard(
            title=title(ctx, advice.best),
            pitch=week_pitch(ctx, first),
            unused_chips=[CHIP_NAMES[chip] for chip in unused],
        ),
    )


def title(ctx: ToolContext, plan: Plan) -> str:
    first, *later = plan.weeks
    if not first.chip and len(first.bought_ids) > 1:
        return f"Make {len(first.bought_ids)} transfers"
    if first.chip:
        return f"Play the {CHIP_NAMES[first.chip]}"
    acting = next((week for week in later if week.bought_ids or week.chip), None)
    if acting and not first.bought_ids:
        return f"Roll now, act in GW{acting.gameweek}"
    return headline(ctx.snapshot, first)


def matches_to_come(ctx: ToolContext, gameweek: int) -> int:
    """Each is a chance of an injury between an early move and the deadline."""
    deadline = ctx.snapshot.gameweeks[gameweek].deadline
    fixtures = ctx.snapshot.fixtures.values()
    return sum(
        1 for f in fixtures if f.kickoff and not f.over and f.kickoff < deadline and f.gameweek
    )


def week_pitch(ctx: ToolContext, week: PlannedWeek) -> Pitch:
    figures = {id_: f"{ctx.forecast.points(id_, week.gameweek):.1f}" for id_ in week.squad_ids}
    return pitch(
        ctx.snapshot, week.lineup, week.gameweek, figures, dict.fromkeys(week.bought_ids, "In")
    )
