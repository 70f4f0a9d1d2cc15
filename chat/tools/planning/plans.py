"""The best transfers over the coming gameweeks."""

from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from chat.tools.context import ToolContext
from chat.tools.fixture_format import GameweekNumber, Horizon
from chat.tools.pitch import Pitch, pitch
from chat.tools.planning import constraints
from chat.tools.planning.constraints import ChipPlays, Count, Millions, Names
from chat.tools.planning.desk import DEFAULT_HORIZON, Desk, desk_for
from chat.tools.planning.facts import PlanFacts, headline, plan_facts
from chat.tools.registry import ToolError, ToolResult, tool
from chat.tools.user_team import EntryId
from fpldata.game import Chip
from fpldata.planner.problem import Plan, PlannedWeek
from fpldata.rules.chips import CHIP_NAMES, chips_left


class PlanCard(ToolResult):
    title: str
    pitch: Pitch
    unused_chips: list[str]


class TransferPlan(PlanFacts):
    chips_not_considered: list[Chip] | None  # Still held, and not asked for.
    starters: list[str]
    bench: list[str]
    league_matches_before_deadline: int | None
    card: PlanCard


@tool(card="plan", activity="Planning your transfers")
async def plan_transfers(
    ctx: ToolContext,
    horizon: Horizon = DEFAULT_HORIZON,
    keep: Names = (),
    ban: Annotated[Names, Field(description="Players or clubs. Sold now if owned.")] = (),
    buy: Names = (),
    buy_by_gameweek: GameweekNumber | None = None,
    max_hits: Annotated[Count | None, Field(description="Paid moves a week.")] = None,
    max_moves: Count | None = None,
    max_moves_this_week: Count | None = None,
    leave_in_bank: Millions = 0,
    chips: Annotated[ChipPlays, Field(description="No gameweek: its best, or kept.")] = (),
    free_transfers: Count | None = None,
    bank: Millions | None = None,
    entry: EntryId | None = None,
) -> TransferPlan:
    """The optimal transfers, captain and lineup week by week, beside rolling and the next best.
    For "what do I do", "roll?" and "how do I get X". Gains, margins and costs are for the whole
    plan, in points after hits, counting nearer weeks more, and saved transfers, chips and bench."""
    desk = with_money(await desk_for(ctx, entry), free_transfers, bank)
    named = [buy_by_gameweek, *(play.gameweek for play in chips)]
    problem = desk.problem(constraints.horizon_reaching(desk, horizon, *named))
    problem = constraints.with_chips(desk, problem, chips).wishing(
        *constraints.keeping(desk, keep),
        *constraints.banning(ctx, ban, desk.squad.purchase_tenths),
        *constraints.buying(
            desk, buy, constraints.week_of(problem, buy_by_gameweek or desk.squad.gameweek)
        ),
        *constraints.limiting(max_hits, max_moves, max_moves_this_week),
        *constraints.leaving(leave_in_bank),
    )
    advice = await desk.advise(replace(problem, max_hits=max(problem.max_hits, max_hits or 0)))
    first, players = advice.best.weeks[0], ctx.snapshot.players
    held = chips_left(problem.rules, desk.squad.chips_played, problem.first_gameweek)
    offered = {option.chip for option in problem.chips}
    unused = [chip for chip in held if chip not in offered]
    return TransferPlan(
        **dict(plan_facts(desk, problem, advice)),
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


def with_money(desk: Desk, free_transfers: int | None, bank: float | None) -> Desk:
    """What the user states overrides what we worked out, for this plan alone."""
    team, squad = desk.team, desk.team.squad
    if free_transfers is not None:
        if free_transfers > (most := desk.ctx.snapshot.rules.max_free_transfers):
            raise ToolError(f"Nobody can have more than {most} free transfers.")
        squad = replace(squad, banked_transfers=free_transfers, transfers_made=0)
    if bank is not None:
        team, squad = (
            replace(team, bank_guessed=False),
            replace(squad, bank_tenths=round(bank * 10)),
        )
    return Desk(desk.ctx, replace(team, squad=squad))


def title(ctx: ToolContext, plan: Plan) -> str:
    first, *later = plan.weeks
    if not first.chip and len(first.bought_ids) > 1:
        return f"Make {len(first.bought_ids)} transfers"
    if first.chip:
        return f"Play the {CHIP_NAMES[first.chip]}"
    acting = next((week for week in later if week.bought_ids or week.chip), None)
    if acting and not first.bought_ids:
        return f"Roll now, act in GW{acting.gameweek}"
    return headline(ctx, first)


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
