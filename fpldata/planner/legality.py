"""A plan is played through the game's own rules, which share no code with the solver's model."""

from collections.abc import Iterator

from fpldata.errors import GameError
from fpldata.planner.problem import Plan, PlannedWeek
from fpldata.rules.squads import formation_violations
from fpldata.rules.transfers import (
    Squad,
    after_deadline,
    apply_transfers,
    play_chip_checked,
    transfer_violations,
)
from fpldata.snapshot import Snapshot


class IllegalPlan(Exception):
    """A fault of ours: the user must never see this plan."""


def check_plan(snapshot: Snapshot, squad: Squad, plan: Plan) -> None:
    rules = snapshot.rules
    for week in plan.weeks:
        try:
            squad = play_chip_checked(rules, squad, week.chip)
        except GameError as error:
            raise IllegalPlan(str(error)) from error
        after = apply_transfers(rules, snapshot.players, squad, week.sold_ids, week.bought_ids)
        if faults := list(faults_in(snapshot, squad, after, week)):
            raise IllegalPlan(f"GW{week.gameweek}: {faults}")
        squad = after_deadline(rules, after, snapshot.season.start_year)


def faults_in(
    snapshot: Snapshot, before: Squad, after: Squad, week: PlannedWeek
) -> Iterator[object]:
    rules, players, lineup = snapshot.rules, snapshot.players, week.lineup
    yield from transfer_violations(rules, players, before, week.sold_ids, week.bought_ids)
    yield from formation_violations(rules, [players[id_] for id_ in lineup.starters])
    claims = {
        "gameweek": week.gameweek == after.gameweek,
        "chip": week.chip == after.chip,
        "squad": sorted(week.squad_ids) == sorted(after.purchase_tenths),
        "armbands": len({lineup.captain_id, lineup.vice_id} & set(lineup.starters)) == 2,
        "bank": week.bank_tenths == after.bank_tenths,
        "hit": week.hit == after.hit - before.hit,
        "free transfers": before.first_week or week.free_transfers == before.free_transfers,
    }
    yield from (f"wrong {claim}" for claim, holds in claims.items() if not holds)
