"""A whole squad: on a Wildcard or Free Hit, for a new team, or as a change to an earlier draft."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from msgspec import structs

from fpldata.game import Chip
from fpldata.planner.advice import ANY_PLAN, Advice
from fpldata.planner.chip_timing import CHIP_HORIZON, try_chip
from fpldata.planner.ideas import Slot, slot_quotas
from fpldata.planner.problem import Constraint, Problem, Quota
from fpldata.planner.request import PlannedChip, PlanRequest, at_most
from fpldata.planner.service import Planner
from fpldata.rules.chips import chip_unavailable_reason
from fpldata.snapshot import Snapshot


class DraftRequest(PlanRequest, frozen=True, kw_only=True):
    """Its horizon counts from the draft's gameweek."""

    chip: Chip  # Not played if the team's moves are free anyway.
    gameweek: int
    include_ids: tuple[int, ...] = ()
    slots: tuple[Slot, ...] = ()
    earlier_ids: tuple[int, ...] = ()  # A draft to edit.
    max_changes: int | None = None  # To that draft. If None, the fewest that will do.

    def constraints(self, snapshot: Snapshot, problem: Problem) -> Iterator[Constraint]:
        yield from super().constraints(snapshot, problem)
        for id_ in self.include_ids:
            yield Constraint(words=f"include {snapshot.players[id_].name}", own_ids=(id_,))
        quotas = slot_quotas(problem, self.slots, {*self.earlier_ids, *self.include_ids})
        for slot, quota in zip(self.slots, quotas, strict=True):
            yield Constraint(words=f"include {slot}", quotas=(quota,))


@dataclass(frozen=True)
class DraftAdvice:
    advice: Advice  # Its `week` is the draft's.
    what_if_because: str | None  # Why the chip cannot really be played.
    chip_gain: float | None  # As in chip timing, over `chip_gameweeks`.
    chip_gameweeks: range


async def draft_squad(planner: Planner, request: DraftRequest) -> DraftAdvice:
    snapshot, squad = planner.forecast.snapshot, planner.squad
    week, chip, obstacle = request.gameweek - squad.gameweek, request.chip, None
    if not week and not squad.first_week and chip != squad.chip:
        obstacle = chip_unavailable_reason(snapshot.rules, squad.chips_played, chip, squad.gameweek)
    if obstacle:
        unlimited = structs.replace(squad, first_week=True)
        planner = replace(planner, team=structs.replace(planner.team, squad=unlimited))
    plays_chip = bool(week) or not planner.squad.first_week
    problem = await build_draft_problem(planner, request, plays_chip)
    advice = await planner.advise(problem, week)
    if not plays_chip or squad.chip:
        return DraftAdvice(advice, obstacle, None, range(0))
    # A Free Hit's own plan ends with its week, too soon to count the transfers that it saves.
    horizon = CHIP_HORIZON if chip == Chip.FREE_HIT else problem.horizon
    plain = planner.build_problem(PlanRequest(horizon=horizon))
    trials = await try_chip(planner, plain, problem.chips[:1], problem.constraints)
    return DraftAdvice(advice, None, trials[0].gain if trials else None, plain.gameweeks)


async def build_draft_problem(planner: Planner, request: DraftRequest, plays_chip: bool) -> Problem:
    week, free_hit = request.gameweek - planner.squad.gameweek, request.chip == Chip.FREE_HIT
    play = [PlannedChip(chip=request.chip, gameweek=request.gameweek)] if plays_chip else []
    horizon = max(0, week) + (1 if free_hit else request.horizon)
    problem = planner.build_problem(PlanRequest(horizon=horizon, chips=(*play, *request.chips)))

    def in_draft_week(constraint: Constraint) -> Constraint:
        """A name holds after a Wildcard too, or the next move would undo it."""
        lasting = (constraint.avoid_ids or constraint.own_ids) and not (free_hit and plays_chip)
        return structs.replace(constraint, first_week=week, last_week=None if lasting else week)

    asked = map(in_draft_week, request.constraints(planner.forecast.snapshot, problem))
    # A Free Hit's plan is too short to judge any other move by.
    quiet_weeks = problem.horizon if free_hit and plays_chip else 0
    problem = structs.replace(problem, max_hits=0, quiet_weeks=quiet_weeks, constraints=(*asked,))
    ids, stated = tuple(sorted(set(request.earlier_ids))), request.max_changes
    for most in [stated] if ids and stated is not None else range(len(ids)):
        words, kept = (
            f"{at_most(most, 'change')} to the draft",
            Quota(ids=ids, least=len(ids) - most),
        )
        edit = problem.with_constraints(in_draft_week(Constraint(words=words, quotas=(kept,))))
        if most == stated or await planner.solve(edit, ANY_PLAN):
            return edit
    return problem
