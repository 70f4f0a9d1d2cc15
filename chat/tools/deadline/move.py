"""Move or roll: the first week of the planner's plan."""

from chat.tools.planning.results import MAX_MOVES_NAMED, headline, rounded
from chat.tools.registry import ToolResult
from fpldata.planner.advice import Advice, is_roll
from fpldata.planner.service import Planner
from fpldata.rules.chips import CHIP_NAMES
from fpldata.rules.money import millions


class Swap(ToolResult):
    sell: str
    buy: str
    club: str  # Of the player bought.


class NextMove(ToolResult):
    verdict: str
    chip: str | None  # To be played now.
    expected_points: float  # As the plan counts them, without substitutes.
    hit: int | None
    bank_after: float
    free_transfers_next_gameweek: int | None
    plan_gameweeks: int
    gain_over_rolling: float | None  # Both with the best moves in the weeks after.
    points_gained_with_no_later_moves: float | None
    plan_gain_over_doing_nothing: float | None
    near_tie_with: str | None
    near_tie_with_rolling: bool | None
    lineup_is_before_these_changes: None = None  # Never: the lineup follows the plan.
    card: list[Swap]  # Empty for a roll, and for a whole new squad.


def describe_move(planner: Planner, advice: Advice, swaps: dict[int, int]) -> NextMove:
    snapshot, best, roll = planner.forecast.snapshot, advice.best, advice.roll
    (week, *later), players = best.weeks, snapshot.players
    redraft = advice.problem.is_unlimited(0, week.chip)
    shown = swaps if len(swaps) <= MAX_MOVES_NAMED else {}
    # A whole new squad always has another as good.
    ties = [plan for plan in advice.near_ties if not redraft or plan is roll]
    return NextMove(
        verdict=headline(snapshot, week),
        chip=CHIP_NAMES[week.chip] if week.chip and week.chip != planner.squad.chip else None,
        expected_points=round(week.points, 1),
        hit=week.hit or None,
        bank_after=millions(week.bank_tenths),
        free_transfers_next_gameweek=later[0].free_transfers if later else None,
        plan_gameweeks=len(best.weeks),
        gain_over_rolling=rounded(advice.gain_over_rolling) or None,
        points_gained_with_no_later_moves=rounded(planner.first_moves_gain(best)),
        plan_gain_over_doing_nothing=None if is_roll(best) else rounded(advice.gain(best)),
        near_tie_with=headline(snapshot, ties[0].weeks[0]) if ties else None,
        near_tie_with_rolling=roll in ties or None,
        card=[
            Swap(
                sell=players[out].name,
                buy=players[new].name,
                club=snapshot.club_of(players[new]).short_name,
            )
            for out, new in shown.items()
        ],
    )
