"""What to do for the coming deadline: the plan's first week, and the team as it would leave it."""

from dataclasses import dataclass

from msgspec.structs import replace

from fpldata.advice.selection import LineupChoice, pick_lineup
from fpldata.managers.squad import Team
from fpldata.planner.advice import Advice
from fpldata.planner.problem import Plan
from fpldata.planner.request import PlanRequest
from fpldata.planner.service import Planner
from fpldata.rules.lineups import substituted
from fpldata.rules.transfers import (
    Squad,
    after_deadline,
    apply_transfers,
    pair_transfers,
    play_chip_checked,
)


@dataclass(frozen=True)
class DeadlineAdvice:
    advice: Advice
    swaps: dict[int, int]  # By the id of each player who leaves the team, the one who comes in.
    team: Team  # After those, and with any chip.
    lineup: LineupChoice


async def advise_deadline(planner: Planner, request: PlanRequest | None = None) -> DeadlineAdvice:
    advice = await planner.plan(request)
    gameweek = planner.squad.gameweek
    team = follow_plan(planner, advice.best, gameweek)
    swaps = find_swaps(planner, team.squad)
    return DeadlineAdvice(advice, swaps, team, pick_lineup(planner.forecast, team, gameweek))


def follow_plan(planner: Planner, plan: Plan, gameweek: int) -> Team:
    """Today's team, with the players and chip that the plan gives it for that gameweek."""
    snapshot, team, squad = planner.forecast.snapshot, planner.team, planner.squad
    rules, now = snapshot.rules, squad.gameweek
    for week in plan.weeks[: gameweek - now + 1]:
        squad = play_chip_checked(rules, squad, week.chip)
        squad = apply_transfers(rules, snapshot.players, squad, week.sold_ids, week.bought_ids)
        if week.gameweek < gameweek:
            squad = after_deadline(rules, squad, snapshot.season.start_year)
    swaps = find_swaps(planner, squad)
    # Nobody knows how a whole new squad will stand on the pitch until its manager has picked it.
    is_picked = gameweek == now and not (swaps and squad.unlimited)
    lineup = substituted(team.lineup, swaps) if team.lineup and is_picked else None
    return replace(team, squad=replace(squad, gameweek=now), lineup=lineup)


def find_swaps(planner: Planner, squad: Squad) -> dict[int, int]:
    before, after = planner.team.squad.purchase_tenths.keys(), squad.purchase_tenths.keys()
    pairs = pair_transfers(planner.forecast.snapshot.players, before - after, after - before)
    return {sold.id: bought.id for sold, bought in pairs if sold}
