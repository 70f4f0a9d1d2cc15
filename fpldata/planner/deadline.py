"""What to do for the coming deadline: the plan's first week, and the team as it would leave it."""

from dataclasses import dataclass

from msgspec.structs import replace

from fpldata.advice.selection import LineupChoice, pick_lineup
from fpldata.managers.squad import Team
from fpldata.planner.advice import Advice
from fpldata.planner.request import PlanRequest
from fpldata.planner.service import Planner
from fpldata.rules.lineups import substituted
from fpldata.rules.transfers import apply_transfers, pair_transfers, play_chip_checked


@dataclass(frozen=True)
class DeadlineAdvice:
    advice: Advice
    swaps: dict[int, int]  # By the id of each player who leaves the team, the one who comes in.
    team: Team  # After those, and with any chip.
    lineup: LineupChoice


async def advise_deadline(planner: Planner, request: PlanRequest | None = None) -> DeadlineAdvice:
    advice = await planner.plan(request)
    snapshot, team, week = planner.forecast.snapshot, planner.team, advice.best.weeks[0]
    squad = play_chip_checked(snapshot.rules, planner.squad, week.chip)
    squad = apply_transfers(snapshot.rules, snapshot.players, squad, week.sold_ids, week.bought_ids)
    before, after = team.squad.purchase_tenths.keys(), squad.purchase_tenths.keys()
    pairs = pair_transfers(snapshot.players, before - after, after - before)
    swaps = {sold.id: bought.id for sold, bought in pairs if sold}
    team = replace(team, squad=squad, lineup=team.lineup and substituted(team.lineup, swaps))
    return DeadlineAdvice(advice, swaps, team, pick_lineup(planner.forecast, team, week.gameweek))
