"""Whole squads: for a Wildcard, a Free Hit or a new team; and changes to such a draft."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from chat.tools.context import ToolContext
from chat.tools.fixture_format import GameweekNumber, Horizon
from chat.tools.pitch import Pitch, pitch
from chat.tools.planning import constraints
from chat.tools.planning.constraints import ChipPlays, Count, Millions, Names
from chat.tools.planning.desk import DEFAULT_HORIZON, Desk
from chat.tools.planning.drafting import Footing, edited, footing_for, including
from chat.tools.planning.facts import PlanFacts, difference, gain, paired, plan_facts
from chat.tools.player_summary import PlayerSummary, summary_fields
from chat.tools.registry import ToolResult, tool
from chat.tools.resolve import gameweek_label, resolve_player
from chat.tools.team.squad_facts import role_of
from chat.tools.user_team import EntryId
from fpldata.game import Chip
from fpldata.names import unique_name
from fpldata.parsing.chips import find_chip
from fpldata.planner.advice import SIDE_WORK
from fpldata.planner.problem import Plan, PlannedWeek, Problem
from fpldata.rules.chips import CHIP_NAMES
from fpldata.rules.money import pounds
from fpldata.rules.transfers import selling_prices

Kind = Annotated[
    Literal["wildcard", "freehit", "new"],
    BeforeValidator(lambda given: str(find_chip(str(given)[:40]) or given)),
]


class Drafted(PlayerSummary):
    selling_price: float | None  # Of one who is kept, and uses only this much of the budget.
    role: str | None
    fixture: str
    expected_points: float


class DraftCard(ToolResult):
    title: str
    pitch: Pitch


class Draft(PlanFacts):
    caveat: str | None
    gameweek: int
    expected_points_in_that_gameweek: float
    budget: float
    bank: float
    players: list[Drafted]
    sell: list[str] | None
    changed_from_draft: list[str] | None
    gain_over_best_plan_without_chip: float | None
    card: DraftCard


@tool(card="draft", activity="Drafting a squad")
async def draft_squad(
    ctx: ToolContext,
    kind: Kind = "wildcard",
    gameweek: GameweekNumber | None = None,
    horizon: Horizon = DEFAULT_HORIZON,
    include: Annotated[
        Names, Field(description='Names, or newcomers such as "4.5 gk", "mid".')
    ] = (),
    ban: Annotated[Names, Field(description="Players or clubs.")] = (),
    leave_in_bank: Millions = 0,
    budget: Annotated[Millions | None, Field(description="For a new team.")] = None,
    chips: Annotated[ChipPlays, Field(description="Others to build for.")] = (),
    draft: Annotated[Names, Field(description="An earlier draft's names, to edit it.")] = (),
    changes: Annotated[Count | None, Field(description="How many of `draft` may go.")] = None,
    entry: EntryId | None = None,
) -> Draft:
    """The optimal legal 15 on a Wildcard or Free Hit, from the user's selling value, or for a new
    team. To edit one, pass its names as `draft`, with earlier bans again.
    Gains are as in plan_transfers."""
    footing = await footing_for(ctx, None if kind == "new" else Chip(kind), gameweek, budget, entry)
    desk, earlier = footing.desk, [resolve_player(ctx, name).id for name in draft]
    problem = footing.problem(1 if kind == "freehit" else horizon, chips)
    asked = (
        *constraints.banning(ctx, ban, earlier or desk.squad.purchase_tenths),
        *including(desk, problem, include, earlier),
        *constraints.leaving(leave_in_bank),
    )
    problem = problem.wishing(*map(footing.placed, asked))
    if earlier:
        problem = await edited(footing, problem, earlier, changes)
    return await draft_facts(footing, problem, earlier, title(kind, desk))


async def draft_facts(footing: Footing, problem: Problem, earlier: list[int], name: str) -> Draft:
    desk, ctx = footing.desk, footing.desk.ctx
    advice = await desk.advise(problem, footing.week)
    chosen = advice.best.weeks[footing.week]
    sold = [out.name for out, _ in paired(ctx, chosen.sold_ids, chosen.bought_ids) if out]
    return Draft(
        **dict(plan_facts(desk, problem, advice, drafted=footing.week)),
        caveat=footing.caveat,
        gameweek=footing.gameweek,
        expected_points_in_that_gameweek=round(chosen.points, 1),
        budget=(problem.bank_tenths + sum(problem.selling_tenths.values())) / 10,
        bank=chosen.bank_tenths / 10,
        players=list(drafted(ctx, desk, advice.best, chosen)),
        sell=sold or None,
        changed_from_draft=difference(ctx, chosen.squad_ids, earlier) if earlier else None,
        gain_over_best_plan_without_chip=await chip_gain(footing, advice.best),
        card=DraftCard(title=name, pitch=draft_pitch(ctx, chosen)),
    )


async def chip_gain(footing: Footing, plan: Plan) -> float | None:
    desk = footing.desk
    if footing.chip is None or desk.squad.chip:
        return None
    return gain(plan, await desk.solve(desk.problem(len(plan.weeks)), SIDE_WORK))


def drafted(ctx: ToolContext, desk: Desk, plan: Plan, week: PlannedWeek) -> Iterator[Drafted]:
    snapshot, lineup = ctx.snapshot, week.lineup
    gameweeks = range(week.gameweek, plan.weeks[-1].gameweek + 1)
    sells_for = selling_prices(snapshot.rules, snapshot.players, desk.squad)
    for player in (snapshot.players[id_] for id_ in week.squad_ids):
        kept = player.id in sells_for and player.id not in week.bought_ids
        yield Drafted(
            **summary_fields(ctx, player)
            | {"name": unique_name(snapshot, player), "in_your_squad": kept or None},
            selling_price=sells_for[player.id] / 10 if kept else None,
            role=role_of(lineup, player.id),
            fixture=gameweek_label(snapshot, player.club_id, week.gameweek),
            expected_points=round(ctx.forecast.total(player.id, gameweeks), 1),
        )


def title(kind: str, desk: Desk) -> str:
    if kind == "new" or desk.squad.gameweek == min(desk.ctx.snapshot.gameweeks):
        return "Draft"
    return f"{CHIP_NAMES[Chip(kind)]} draft"


def draft_pitch(ctx: ToolContext, week: PlannedWeek) -> Pitch:
    prices = {id_: pounds(ctx.snapshot.players[id_].price_tenths) for id_ in week.squad_ids}
    marks = dict.fromkeys(week.bought_ids if week.sold_ids else (), "In")
    return pitch(ctx.snapshot, week.lineup, week.gameweek, prices, marks)
