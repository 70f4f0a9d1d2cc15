"""The user's own transfers, valued against the best plan and against rolling."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from msgspec.structs import replace
from pydantic import BaseModel, ConfigDict, Field

from chat.tools.context import ToolContext
from chat.tools.fixture_format import Horizon
from chat.tools.planning import constraints
from chat.tools.planning.constraints import Names
from chat.tools.planning.desk import DEFAULT_HORIZON, Desk, desk_for
from chat.tools.planning.facts import Option, headline, notes, option, rounded, span_of
from chat.tools.planning.replacing import Leaver, leaver
from chat.tools.registry import ToolError, ToolResult, tool
from fpldata.planner import advice
from fpldata.planner.advice import MAIN_WORK, SIDE_WORK
from fpldata.planner.ideas import ProposedTransfer, week_later
from fpldata.planner.problem import Plan, Problem
from fpldata.planner.valuation import do_nothing, keep_squad
from fpldata.rules.transfers import transfer_violations
from fpldata.rules.violations import describe_violation

MAX_EXTRA_MOVES = 2


class Moves(BaseModel):
    model_config = ConfigDict(extra="forbid")

    sell: Names = ()
    buy: Annotated[Names, Field(description='Names, or open places such as "4.5 def".')] = ()


class Valued(Option):
    kind: str  # "yours", "yours, a week later", "best" or "roll".
    idea: str | None  # As it was asked, if it left anything open.
    ahead_of_rolling: float
    points_gained_with_no_later_moves: float | None
    expected_points_this_week: float
    free_transfers_next_week: int | None


class Refused(ToolResult):
    name: str
    problems: list[str]


class Comparison(ToolResult):
    gameweeks: str
    free_transfers: int
    options: list[Valued]  # Best first.
    impossible: list[Refused] | None
    selling: Leaver | None
    notes: list[str]


@tool(card="move_comparison", activity="Weighing up the moves")
async def compare_moves(
    ctx: ToolContext,
    ideas: Annotated[Sequence[Moves], Field(min_length=1, max_length=3)],
    horizon: Horizon = DEFAULT_HORIZON,
) -> Comparison:
    """Whether the user's own transfers are worth it: each idea, with any hit, against the optimal
    plan, rolling and waiting a week. What an idea leaves open is filled optimally, and one player
    to sell lists his best replacements. Gains are as in plan_transfers."""
    desk = await desk_for(ctx)
    problem, read = desk.problem(horizon), [read_idea(desk, moves) for moves in ideas]
    scales = Scales(desk, problem, [], [])
    for idea in read:
        await scales.add(idea)
    options = await scales.ranked()
    return Comparison(
        gameweeks=span_of(scales.best),
        free_transfers=problem.free_transfers,
        options=options,
        impossible=scales.refused or None,
        selling=await scales.leaver(read),
        notes=list(notes(desk, problem, scales.best)),
    )


def read_idea(desk: Desk, moves: Moves) -> ProposedTransfer:
    if not moves.sell and not moves.buy:
        raise ToolError("Name someone to sell or to buy in each idea.")
    sold = [constraints.owned_player(desk, name) for name in moves.sell]
    slots = {
        place: slot for place, text in enumerate(moves.buy) if (slot := constraints.slot_in(text))
    }
    wanted = {
        place: constraints.wanted_player(desk, name, sold)
        for place, name in enumerate(moves.buy)
        if place not in slots
    }
    out = " + ".join(player.name for player in sold)
    new = " + ".join(wanted[i].name if i in wanted else text for i, text in enumerate(moves.buy))
    return ProposedTransfer(
        words=f"{out} → {new}" if out and new else f"Sell {out}" if out else f"Get {new}",
        sold_ids=tuple(player.id for player in sold),
        wanted_ids=tuple(player.id for player in wanted.values()),
        slots=tuple(slots.values()),
    )


class Entry(NamedTuple):
    kind: str
    plan: Plan
    idea: str = ""


@dataclass
class Scales:
    desk: Desk
    problem: Problem
    entries: list[Entry]
    refused: list[Refused]

    @property
    def best(self) -> Plan:
        return max((entry.plan for entry in self.entries), key=lambda plan: round(plan.value, 6))

    async def add(self, idea: ProposedTransfer) -> None:
        problems = self._breaches(idea)
        if problems or not (plan := await self._carry_out(idea)):
            problems = problems or [
                "No legal way to do it: the money or the squad rules forbid it."
            ]
            self.refused.append(Refused(name=idea.words, problems=problems))
            return
        self.entries.append(Entry("yours", plan, idea.words))
        if plan.weeks[0].hits and self.problem.horizon > 1:
            waiting = advice.rolling(self._with_hits(idea)).wishing(week_later(self.problem, plan))
            if later := await self.desk.solve(waiting, SIDE_WORK):
                self.entries.append(Entry("yours, a week later", later))

    def _breaches(self, idea: ProposedTransfer) -> list[str]:
        """Of an idea that leaves nothing open."""
        snapshot, squad = self.desk.ctx.snapshot, self.desk.squad
        if idea.slots or len(idea.sold_ids) != len(idea.wanted_ids):
            return []
        moves = idea.sold_ids, idea.wanted_ids
        kept = squad.purchase_tenths.keys() - set(idea.sold_ids)
        breaches = transfer_violations(snapshot.rules, snapshot.players, squad, *moves)
        breaches = [breach for breach in breaches if breach.player_id] or breaches
        return [describe_violation(snapshot, breach, kept) for breach in breaches]

    async def _carry_out(self, idea: ProposedTransfer) -> Plan | None:
        """In as few moves as it can be done: a dear player may need others to pay for him."""
        for extra in range(MAX_EXTRA_MOVES + 1):
            problem = self._with_hits(idea, extra).wishing(idea.as_wish(self.problem, extra))
            if plan := await self.desk.solve(problem, SIDE_WORK):
                return plan
        return None

    def _with_hits(self, idea: ProposedTransfer, extra: int = MAX_EXTRA_MOVES) -> Problem:
        needed = idea.moves(self.problem) + extra - self.problem.free_transfers
        return replace(self.problem, max_hits=max(self.problem.max_hits, needed))

    async def ranked(self) -> list[Valued]:
        idle = do_nothing(self.problem)
        optimum = await self.desk.solve(self.problem, MAIN_WORK) or idle
        roll = await self.desk.solve(advice.rolling(self.problem), SIDE_WORK) or idle
        starts = [set(entry.plan.weeks[0].squad_ids) for entry in self.entries]
        if not advice.is_roll(optimum) and set(optimum.weeks[0].squad_ids) not in starts:
            self.entries.append(Entry("best", optimum))
        self.entries.append(Entry("roll", roll))
        in_order = sorted(self.entries, key=lambda entry: -round(entry.plan.value, 6))
        return [self._valued(entry, roll, idle) for entry in in_order]

    async def leaver(self, ideas: list[ProposedTransfer]) -> Leaver | None:
        """When the question is who should replace one player."""
        match ideas, self.entries[0]:
            case [ProposedTransfer(sold_ids=(_,), wanted_ids=(), slots=() | (_,)) as idea], (
                "yours",
                plan,
                _,
            ):
                return await leaver(self.desk, self.problem, idea, plan, self.best)
        return None

    def _valued(self, entry: Entry, roll: Plan, idle: Plan) -> Valued:
        kind, plan, idea = entry
        ctx, (first, *later) = self.desk.ctx, plan.weeks
        name = headline(ctx, first)
        if kind == "yours, a week later":
            name = f"Wait, then {headline(ctx, later[0])}"
        held = keep_squad(self.problem, first.squad_ids)
        return Valued(
            **dict(option(name, plan, self.best, idle)),
            kind=kind,
            idea=idea if idea not in ("", name) else None,
            ahead_of_rolling=rounded(plan.value - roll.value),
            points_gained_with_no_later_moves=rounded(held.points - idle.points)
            if first.bought_ids
            else None,
            expected_points_this_week=round(first.points, 1),
            free_transfers_next_week=later[0].free_transfers if later else None,
        )
