"""Jobs on a real Celery worker, and what becomes of a wait when something dies."""

import asyncio
import os
import signal

import msgspec
import pytest
from redis.asyncio import Redis

from accounts.limits import RateLimited
from fpldata import jobs
from fpldata.connections import async_redis
from fpldata.game import Position
from fpldata.jobs import HEARTBEAT_KEY, JobError, JobRunner, WorkerUnavailable
from fpldata.planner import tasks
from fpldata.planner.problem import Constraint, SolveStatus
from fpldata.planner.solver.work_budget import full_work
from fpldata.planner.tasks import SOLVE, SolveRequest, queue_solver
from tests.fakes.jobs import COUNT
from tests.planner.hard import hard_problem
from tests.planner.toy import Toy

ENDLESS = 1e6


def solver_for(owner, charge=None):
    return queue_solver(JobRunner(owner, charge))


async def refuse():
    raise RateLimited("plans", 1)


def easy(points=9):
    toy = Toy()
    toy.add(Position.MID, points)
    return toy.problem()


def keys_of(problem, share):
    request = SolveRequest(
        problem=problem, work=share * full_work(problem), seconds=tasks.SOLVE_SECONDS
    )
    return SOLVE.keys(msgspec.json.encode(request))


async def until(condition):
    async with asyncio.timeout(60):
        while not await condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def being_solved(owner="alice"):
    waiting = asyncio.create_task(solver_for(owner)(hard_problem(), ENDLESS))
    await until(lambda: async_redis().exists(HEARTBEAT_KEY))
    return waiting


async def cancelled(*tasks):
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(tasks, "SOLVE_SECONDS", 600.0)


@pytest.fixture
def paused(solver):
    """The worker is there, and takes nothing more from the queue."""
    os.kill(solver.pid, signal.SIGSTOP)
    yield
    os.kill(solver.pid, signal.SIGCONT)


async def test_the_worker_gives_the_plan_or_says_that_there_is_none(solver):
    solve = solver_for("alice")
    assert (await solve(easy(), 1)).weeks[0].bought_ids == (16,)
    assert await solve(easy().with_constraints(Constraint(min_bank_tenths=1)), 1) is None


async def test_an_equal_request_is_served_from_the_cache_and_not_charged(solver):
    plan = await solver_for("alice")(easy(), 1)
    assert await solver_for("bob", refuse)(easy(), 1) == plan
    with pytest.raises(RateLimited):
        await solver_for("bob", refuse)(easy(points=8), 1)


async def test_at_the_time_limit_the_best_so_far_is_given_and_not_cached(solver, monkeypatch):
    monkeypatch.setattr(tasks, "SOLVE_SECONDS", 0.0)
    plan = await solver_for("alice")(hard_problem(), ENDLESS)
    assert plan.ending == SolveStatus.TIME_LIMIT
    assert not await async_redis().exists(keys_of(hard_problem(), ENDLESS).result)


async def test_cancelling_the_wait_frees_the_worker_and_the_users_turn(solver):
    await cancelled(await being_solved())
    assert await solver_for("alice")(easy(), 1)
    assert not await async_redis().exists(keys_of(hard_problem(), ENDLESS).result)


async def test_one_user_has_one_job_on_the_queue_and_equal_jobs_are_one(solver):
    blocker = await being_solved("carol")
    asked = [("alice", 5), ("alice", 6), ("alice", 7), ("bob", 8), ("dave", 8)]
    waits = [asyncio.create_task(solver_for(who)(easy(points), 1)) for who, points in asked]

    async def all_are_waiting():
        redis = async_redis()
        shared = await redis.scard(keys_of(easy(8), 1).waiters)
        return shared == 2 and await redis.llen("solve") >= 2

    await until(all_are_waiting)
    assert await async_redis().llen("solve") == 2
    await cancelled(blocker)
    assert all(await asyncio.gather(*waits))


async def test_a_job_whose_worker_died_is_sent_again(solver):
    blocker = await being_solved("carol")
    waiting = asyncio.create_task(solver_for("alice")(easy(), 1))
    await until(lambda: async_redis().llen("solve"))
    await async_redis().delete("solve", keys_of(easy(), 1).claim)  # As when its lease lapses.
    await cancelled(blocker)
    assert await waiting


async def test_without_a_worker_the_wait_ends_in_words(paused, monkeypatch):
    monkeypatch.setattr(jobs, "NO_WORKER_SECONDS", 0.1)
    with pytest.raises(WorkerUnavailable, match="not running"):
        await solver_for("alice")(easy(), 1)


async def test_a_queue_that_does_not_move_ends_the_wait_in_words(paused, monkeypatch):
    monkeypatch.setattr(SOLVE, "timeout_seconds", 1)
    with pytest.raises(JobError, match="too busy"):
        await solver_for("alice")(easy(), 1)


async def test_losing_redis_ends_the_wait_in_words(solver, monkeypatch, tmp_path):
    waiting = await being_solved()
    gone = Redis.from_url(f"unix://{tmp_path}/gone")
    monkeypatch.setattr(jobs, "async_redis", lambda: gone)
    with pytest.raises(WorkerUnavailable, match="not running"):
        await waiting
    await async_redis().delete(keys_of(hard_problem(), ENDLESS).waiters)


async def test_any_function_can_be_a_job_and_its_waiter_sees_its_progress(solver):
    seen = []
    waiting = asyncio.create_task(JobRunner("alice").run(COUNT, 3, seen.append))

    async def halfway():
        return 0.5 in seen

    await until(halfway)
    await async_redis().rpush("go on", 1)
    assert await waiting == [0, 1, 2]


async def test_a_job_that_crashes_is_tried_twice_and_then_reported(solver):
    with pytest.raises(JobError, match="The counter failed"):
        await JobRunner("alice").run(COUNT, -1)
