"""Move or roll: the first week of the planner's plan."""

from chat.tools.planning.results import headline, rounded
from chat.tools.registry import ToolResult
from fpldata.planner.advice import Advice, is_roll
from fpldata.planner.service import Planner
from fpldata.rules.money import millions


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
    points_gained_with_no_later_moves: float | None
    plan_gain_over_doing_nothing: float | None
    near_tie_with: str | None
    near_tie_with_rolling: bool | None
    lineup_is_before_these_changes: bool | None
    card: list[Swap]  # Empty for a roll, and for a whole new squad.


def describe_move(planner: Planner, advice: Advice, swaps: dict[int, int]) -> NextMove:
    """`swaps` are those that the card shows."""
    snapshot, best, roll = planner.forecast.snapshot, advice.best, advice.roll
    (week, *later), players = best.weeks, snapshot.players
    redraft = not swaps and not is_roll(best)
    ties = [] if redraft else advice.near_ties  # A whole new squad always has another as good.
    return NextMove(
        verdict=headline(snapshot, week),
        hit=week.hit or None,
        bank_after=millions(week.bank_tenths),
        free_transfers_next_gameweek=later[0].free_transfers if later else None,
        plan_gameweeks=len(best.weeks),
        gain_over_rolling=(roll and round(best.value - roll.value, 1)) or None,
        points_gained_with_no_later_moves=rounded(planner.first_moves_gain(best)),
        plan_gain_over_doing_nothing=rounded(advice.gain(best)),
        near_tie_with=headline(snapshot, ties[0].weeks[0]) if ties else None,
        near_tie_with_rolling=roll in ties or None,
        lineup_is_before_these_changes=redraft or None,
        card=[
            Swap(
                sell=players[out].name,
                buy=players[new].name,
                club=snapshot.club_of(players[new]).short_name,
            )
            for out, new in swaps.items()
        ],
    )
