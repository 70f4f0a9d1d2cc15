"""A user's planner, from which every card, page and alert takes the same plan."""

from accounts.limits import throttle
from accounts.team.state import ResolvedTeam, TeamState
from fpldata.errors import GameError
from fpldata.jobs import JobRunner
from fpldata.planner.request import PlanRequest
from fpldata.planner.service import Planner
from fpldata.planner.tasks import queue_solver


def build_runner(state: TeamState, may_solve: bool = True) -> JobRunner:
    """It runs jobs in the user's turn. Unless it may solve, a result must be cached."""

    async def charge() -> None:
        if not may_solve:
            raise GameError("Not planned yet. Ask for the plan.")
        await throttle(state.user, "plans")

    return JobRunner(f"user:{state.user.pk}", charge)


def build_planner(state: TeamState, resolved: ResolvedTeam, may_solve: bool = True) -> Planner:
    """The user's standing constraints hold for their own team, and not for anyone else's."""
    solver = queue_solver(build_runner(state, may_solve))
    request = state.build_plan_request(resolved.squad) if resolved.is_own else PlanRequest()
    return Planner(resolved.forecast, resolved.team, solver, request)
