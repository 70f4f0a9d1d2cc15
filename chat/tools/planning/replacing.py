"""Who should replace one player: the likeliest, each valued with the best moves after him."""

from chat.tools.planning.desk import Desk
from chat.tools.planning.facts import rounded
from chat.tools.player_summary import PlayerSummary, summary_fields
from fpldata.planner.advice import SIDE_WORK
from fpldata.planner.ideas import ProposedTransfer, replacements
from fpldata.planner.problem import Plan, Problem
from fpldata.planner.valuation import do_nothing, keep_squad

MAX_REPLACEMENTS = 5


class Replacement(PlayerSummary):
    expected_points: float
    behind_best: float
    points_gained_with_no_later_moves: float
    bank: float


class Leaver(PlayerSummary):
    selling_price: float
    budget: float
    expected_points: float
    replacements: list[Replacement]  # Best first.


async def leaver(
    desk: Desk, problem: Problem, idea: ProposedTransfer, chosen: Plan, best: Plan
) -> Leaver:
    """`chosen` is the planner's own way to carry out the idea."""
    ctx, (sold_id,) = desk.ctx, idea.sold_ids
    plans = await single_swaps(desk, problem, idea, chosen)
    return Leaver(
        **summary_fields(ctx, ctx.snapshot.players[sold_id]),
        selling_price=problem.selling_tenths[sold_id] / 10,
        budget=(problem.selling_tenths[sold_id] + problem.bank_tenths) / 10,
        expected_points=points_of(problem, sold_id),
        replacements=[replacement(desk, problem, plan, best) for plan in plans],
    )


async def single_swaps(
    desk: Desk, problem: Problem, idea: ProposedTransfer, chosen: Plan
) -> list[Plan]:
    if len(taken := chosen.weeks[0].bought_ids) > 1:
        return []  # No single swap is legal.
    likely = (
        plan.weeks[0].bought_ids for plan in replacements(problem, idea.sold_ids[0], idea.slots)
    )
    plans: list[Plan | None] = [chosen]
    for bought in [ids for ids in likely if ids != taken][: MAX_REPLACEMENTS - 1]:
        swap = ProposedTransfer(words="", sold_ids=idea.sold_ids, wanted_ids=bought)
        plans.append(await desk.solve(problem.wishing(swap.as_wish(problem)), SIDE_WORK / 2))
    return sorted(filter(None, plans), key=lambda plan: -round(plan.value, 6))


def replacement(desk: Desk, problem: Problem, plan: Plan, best: Plan) -> Replacement:
    first = plan.weeks[0]
    held = keep_squad(problem, first.squad_ids)
    return Replacement(
        **summary_fields(desk.ctx, desk.ctx.snapshot.players[first.bought_ids[0]]),
        expected_points=points_of(problem, first.bought_ids[0]),
        behind_best=rounded(max(0.0, best.value - plan.value)),
        points_gained_with_no_later_moves=rounded(held.points - do_nothing(problem).points),
        bank=first.bank_tenths / 10,
    )


def points_of(problem: Problem, player_id: int) -> float:
    return round(next(sum(p.points) for p in problem.candidates if p.id == player_id), 1)
