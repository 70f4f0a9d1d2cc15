"""What every planning tool starts from: a squad, its problem, and a way to solve it."""

from dataclasses import dataclass, replace

from msgspec import structs

from accounts.limits import throttle
from chat.tools.context import ToolContext
from chat.tools.fixture_format import forecast_caveat
from chat.tools.registry import ToolError
from chat.tools.user_team import team_meant
from fpldata.advice.selection import best_selection
from fpldata.jobs import JobRunner
from fpldata.managers.squad import Team
from fpldata.planner.advice import Advice, Impossible, advise
from fpldata.planner.build_problem import problem_of, starting_point
from fpldata.planner.legality import check_plan
from fpldata.planner.problem import Plan, Problem
from fpldata.planner.tasks import queue_solver
from fpldata.rules.lineups import lineup_points
from fpldata.rules.scoring import HIT_POINTS
from fpldata.rules.transfers import Squad

DEFAULT_HORIZON = 5


@dataclass
class Desk:
    ctx: ToolContext
    team: Team
    may_solve: bool = True  # If not, only a plan that is already solved will do.

    def __post_init__(self) -> None:
        self._solver = queue_solver(JobRunner(f"user:{self.ctx.user.pk}", self._charge))

    async def _charge(self) -> None:
        if not self.may_solve:
            raise ToolError("Not planned yet. Ask for the plan.")
        await throttle(self.ctx.user, "plans")

    @property
    def squad(self) -> Squad:
        return starting_point(self.team.squad)

    def problem(self, horizon: int) -> Problem:
        return problem_of(self.ctx.forecast, self.squad, horizon)

    async def solve(self, problem: Problem, share: float) -> Plan | None:
        """The only way to a plan, so none is shown that has not passed the game's rules."""
        if plan := await self._solver(problem, share):
            check_plan(self.ctx.snapshot, self.squad, plan)
        return plan

    async def advise(self, problem: Problem, week: int = 0) -> Advice:
        try:
            advice = await advise(self.solve, problem, week)
        except Impossible as conflict:
            raise ToolError(describe_conflict([w.words for w in conflict.wishes])) from conflict
        return replace(advice, best=self._with_cover(advice.best, week))

    def _with_cover(self, plan: Plan, place: int) -> Plan:
        """The lineup on show allows for substitutes and the vice, as every other card's does."""
        snapshot, forecast, weeks = self.ctx.snapshot, self.ctx.forecast, list(plan.weeks)
        week = weeks[place]
        players = [snapshot.players[id_] for id_ in week.squad_ids]
        lineup = best_selection(forecast, players, week.gameweek, week.chip)
        points = {player.id: forecast.points(player.id, week.gameweek) for player in players}
        total = lineup_points(lineup, points, week.chip) - HIT_POINTS * week.hits
        weeks[place] = structs.replace(week, lineup=lineup, points=total)
        check_plan(snapshot, self.squad, plan := structs.replace(plan, weeks=tuple(weeks)))
        return plan


async def desk_for(ctx: ToolContext, entry_id: int | None = None) -> Desk:
    """For the user's own team, with their corrections, unless another is named."""
    require_forecast(ctx)
    return Desk(ctx, (await team_meant(ctx, entry=entry_id)).team)


def require_forecast(ctx: ToolContext) -> None:
    if caveat := forecast_caveat(ctx):
        raise ToolError(caveat)


def describe_conflict(wishes: list[str]) -> str:
    if not wishes:
        return "No legal squad is within this budget. Check the bank and the squad."
    *others, last = (f"“{words}”" for words in wishes)
    if others:
        return f"No legal plan grants {', '.join(others)} and {last} together. Drop one."
    return f"No legal plan grants {last}: the money or the squad rules forbid it."
