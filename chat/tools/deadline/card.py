"""The card's facts. All but the move are at hand; the move comes from the planner."""

from typing import Annotated

from pydantic import Field

from accounts.limits import RateLimited
from chat.tools.advice.basis import players_of
from chat.tools.advice.lineup import LineupAdvice, Pick, expiring_chips, is_corrected, lineup_advice
from chat.tools.calls import describe_span
from chat.tools.context import ToolContext
from chat.tools.deadline.move import NextMove, Planned, plan_move
from chat.tools.deadline.risks import Flagged, PriceRisk, flagged, price_risks
from chat.tools.fixture_format import forecast_caveat, local_time
from chat.tools.registry import ToolError, ToolResult, tool
from chat.tools.team.squad_facts import Money, basis_of, money_of, warnings_about
from chat.tools.user_team import own_squad, require_deadline
from fpldata.errors import GameError
from fpldata.game import Position
from fpldata.jobs import JobError
from fpldata.managers.squad import Team
from fpldata.rules.lineups import Lineup


class Armband(ToolResult):
    name: str
    fixture: str
    expected_points: float
    last_picked: str | None  # If it was someone else.


class Eleven(ToolResult):
    """After the move, if there is one."""

    expected_points_with_subs: float
    captain: Armband | None
    vice: Armband | None
    bench_order: list[str]
    bench_keeper: str | None
    start: list[str] | None  # Those who were last on the bench.
    starters_with_no_match: list[str] | None


class DeadlineCard(Money):
    name: str
    gameweek: int
    deadline: str
    time_left: str
    basis: str
    move: NextMove | None
    no_move_because: str | None
    lineup: Eleven | None
    captain_without_the_move: str | None
    flags: list[Flagged]
    expiring_chips: str | None
    price_risks: list[PriceRisk] | None
    warnings: list[str] | None


@tool(card="deadline", activity="Getting you ready for the deadline")
async def get_deadline_card(
    ctx: ToolContext,
    wait_for_plan: Annotated[bool, Field(description="If false, the move may be left out.")] = True,
) -> DeadlineCard:
    """All that the user must settle by the deadline: move or roll, captain, vice, bench order,
    flags, expiring chips and price risks. For "g2g?", or anyone in a hurry."""
    require_deadline(ctx)
    team = await own_squad(ctx, partial=True)
    if obstacle := obstacle_to_plan(ctx, team):
        return deadline_card(ctx, team, no_move_because=obstacle)
    try:
        return deadline_card(ctx, team, await plan_move(ctx, team, wait_for_plan))
    except (ToolError, GameError, JobError, RateLimited) as reason:
        return deadline_card(ctx, team, no_move_because=str(reason))


def obstacle_to_plan(ctx: ToolContext, team: Team) -> str | None:
    whole = ctx.snapshot.rules.squad_size
    if len(team.squad.purchase_tenths) < whole:
        return f"A plan needs all {whole} players."
    return forecast_caveat(ctx)


def deadline_card(
    ctx: ToolContext, team: Team, planned: Planned | None = None, no_move_because: str | None = None
) -> DeadlineCard:
    snapshot, squad = ctx.snapshot, team.squad
    deadline = snapshot.gameweeks[squad.gameweek].deadline
    players, bought = players_of(ctx, squad), planned.bought if planned else []
    moved, unmoved = planned.team if planned else team, best_eleven(ctx, team)
    lineup = best_eleven(ctx, moved) if bought else unmoved
    captain, otherwise = (each and each.captain and each.captain.name for each in (lineup, unmoved))
    return DeadlineCard(
        **dict(money_of(squad)),
        name=team.name or "Your team",
        gameweek=squad.gameweek,
        deadline=local_time(ctx, deadline),
        time_left=describe_span(deadline - ctx.now),
        basis=basis_of(snapshot, team, is_corrected(ctx, team)),
        move=planned and planned.move,
        no_move_because=no_move_because,
        lineup=lineup,
        captain_without_the_move=otherwise if otherwise != captain else None,
        flags=flagged(players + bought, moved.squad.purchase_tenths),
        expiring_chips=next(expiring_chips(ctx, team), None),
        price_risks=list(price_risks(ctx, squad, bought)) or None,
        warnings=list(warnings_about(snapshot, moved, players_of(ctx, moved.squad))) or None,
    )


def best_eleven(ctx: ToolContext, team: Team) -> Eleven | None:
    if team.squad.gameweek not in ctx.forecast.gameweeks:
        return None
    advice = lineup_advice(ctx, team, team.squad.gameweek)
    spots = [spot for line in advice.card.lines for spot in line]
    picked = team.lineup or Lineup(starters=(), bench=())
    return Eleven(
        expected_points_with_subs=advice.expected_points_with_subs,
        captain=armband(ctx, advice, "C", picked.captain_id),
        vice=armband(ctx, advice, "V", picked.vice_id),
        bench_order=[pick.name for pick in advice.bench if not is_keeper(pick)],
        bench_keeper=next((pick.name for pick in advice.bench if is_keeper(pick)), None),
        start=[spot.name for spot in spots if spot.mark] or None,
        starters_with_no_match=[spot.name for spot in spots if not spot.opponents] or None,
    )


def armband(
    ctx: ToolContext, advice: LineupAdvice, letter: str, picked_id: int | None
) -> Armband | None:
    spots = (spot for line in advice.card.lines for spot in line)
    for spot, pick in zip(spots, advice.starters, strict=True):
        if spot.armband == letter:
            picked = ctx.snapshot.players[picked_id].name if picked_id else None
            return Armband(
                **pick.model_dump(include={"name", "fixture", "expected_points"}),
                last_picked=None if picked == pick.name else picked,
            )
    return None


def is_keeper(pick: Pick) -> bool:
    return pick.position == Position.GKP
