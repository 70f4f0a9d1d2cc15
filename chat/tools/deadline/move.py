"""Move or roll: the first week of the planner's plan, and the team as it would leave it."""

import asyncio
from dataclasses import dataclass

from accounts.team.corrections import TransferMade
from chat.tools.context import ToolContext
from chat.tools.planning.desk import DEFAULT_HORIZON, Desk
from chat.tools.planning.facts import MAX_MOVES_NAMED, gain, headline, option, paired
from chat.tools.registry import ToolResult
from fpldata.game import Player
from fpldata.jobs import too_busy
from fpldata.managers.squad import Team
from fpldata.planner.advice import Advice, is_roll
from fpldata.planner.tasks import SOLVE
from fpldata.rules.scoring import HIT_POINTS
from fpldata.rules.transfers import selling_prices

TIMEOUT_SECONDS = 15


class Swap(ToolResult):
    sell: str
    buy: str
    club: str  # Of the player bought.


class NextMove(ToolResult):
    verdict: str
    hit: int | None
    bank_after: float
    free_transfers_next_gameweek: int | None
    plan_gameweeks: int
    gain_over_rolling: float | None  # Both with the best moves in the weeks after.
    plan_gain_over_doing_nothing: float | None
    near_tie_with: str | None
    near_tie_with_rolling: bool | None
    lineup_is_before_these_changes: bool | None
    card: list[Swap]  # Empty for a roll, and for a whole new squad.


@dataclass(frozen=True)
class Planned:
    move: NextMove
    team: Team  # After the move.
    bought: list[Player]


async def plan_move(ctx: ToolContext, team: Team, wait: bool) -> Planned:
    """The plan of /plan_gameweek, from the same cache. Raises ToolError if there is none."""
    desk = Desk(ctx, team, may_solve=wait)
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            advice = await desk.advise(desk.problem(DEFAULT_HORIZON))
    except TimeoutError:
        raise too_busy(SOLVE) from None
    week = advice.best.weeks[0]
    pairs = [(out, new) for out, new in paired(ctx, week.sold_ids, week.bought_ids) if out]
    # A redraft needs the plan's own card, and a Free Hit's starts from another squad.
    if len(pairs) > MAX_MOVES_NAMED or desk.squad is not team.squad:
        pairs = []
    return Planned(next_move(ctx, advice, pairs), after(ctx, team, pairs), [n for _, n in pairs])


def next_move(ctx: ToolContext, advice: Advice, pairs: list[tuple[Player, Player]]) -> NextMove:
    best, (week, *later) = advice.best, advice.best.weeks
    roll = next(filter(is_roll, advice.others), None)
    # A whole new squad always has another as good, which says nothing.
    rivals = advice.others if pairs or is_roll(best) else []
    ties = [plan for plan in rivals if option("", plan, best, None).near_tie]
    over_rolling = gain(best, roll) or 0
    return NextMove(
        verdict=headline(ctx, week),
        hit=week.hits * HIT_POINTS or None,
        bank_after=week.bank_tenths / 10,
        free_transfers_next_gameweek=later[0].free_transfers if later else None,
        plan_gameweeks=len(best.weeks),
        gain_over_rolling=over_rolling if over_rolling > 0 else None,
        plan_gain_over_doing_nothing=gain(best, advice.idle),
        near_tie_with=headline(ctx, ties[0].weeks[0]) if ties else None,
        near_tie_with_rolling=roll in ties or None,
        lineup_is_before_these_changes=not (pairs or is_roll(best)) or None,
        card=[
            Swap(sell=out.name, buy=new.name, club=ctx.snapshot.club_of(new).short_name)
            for out, new in pairs
        ],
    )


def after(ctx: ToolContext, team: Team, pairs: list[tuple[Player, Player]]) -> Team:
    """As on FPL, each newcomer takes the place and any armband of the player sold."""
    sells_for = selling_prices(ctx.snapshot.rules, ctx.snapshot.players, team.squad)
    for out, new in pairs:
        made = TransferMade(out.id, sells_for[out.id], new.id, new.price_tenths)
        team = made.applied_to(team) or team
    return team
