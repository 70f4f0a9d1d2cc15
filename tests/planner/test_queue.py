"""Solves on a real Celery worker, and what becomes of a wait when something dies."""

import asyncio
import os
import signal

import msgspec
import pytest
from redis.asyncio import Redis

from accounts.limits import RateLimited
from fpldata.connections import async_redis
from fpldata.game import Position
from fpldata.planner import queue
from fpldata.planner.jobs import PULSE_KEY, Job, Keys
from fpldata.planner.problem import Constraint, SolveStatus
from fpldata.planner.queue import PlannerError, Solver
from fpldata.planner.solver.work_budget import full_work
from tests.planner.hard import hard_problem
from tests.planner.toy import Toy

ENDLESS = 1e6


async def free():
    pass


async def refuse():
    raise RateLimited("plans", 1)


def easy(points=9):
    toy = Toy()
    toy.add(Position.MID, points)
    return toy.problem()


def keys_of(problem, share):
    job = Job(problem=problem, work=share * full_work(problem), seconds=queue.SOLVE_SECONDS)
    return Keys.of(msgspec.json.encode(job))


async def until(condition):
    async with asyncio.timeout(60):
        while not await condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def being_solved(owner="alice"):
    waiting = asyncio.create_task(Solver(owner, free)(hard_problem(), ENDLESS))
    await until(lambda: async_redis().exists(PULSE_KEY))
    return waiting


async def cancelled(*tasks):
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(queue, "SOLVE_SECONDS", 600.0)


@pytest.fixture
def paused(solver):
    """The worker is there, and takes nothing more from the queue."""
    os.kill(solver.pid, signal.SIGSTOP)
    yield
    os.kill(solver.pid, signal.SIGCONT)


async def test_the_worker_gives_the_plan_or_says_that_there_is_none(solver):
    solve = Solver("alice", free)
    assert (await solve(easy(), 1)).weeks[0].bought_ids == (16,)
    assert await solve(easy().wishing(Constraint(min_bank_tenths=1)), 1) is None


async def test_an_equal_request_is_served_from_the_cache_and_not_charged(solver):
    plan = await Solver("alice", free)(easy(), 1)
    assert await Solver("bob", refuse)(easy(), 1) == plan
    with pytest.raises(RateLimited):
        await Solver("bob", refuse)(easy(points=8), 1)


async def test_at_the_time_limit_the_best_so_far_is_given_and_not_cached(solver, monkeypatch):
    monkeypatch.setattr(queue, "SOLVE_SECONDS", 0.0)
    plan = await Solver("alice", free)(hard_problem(), ENDLESS)
    assert plan.ending == SolveStatus.TIME_LIMIT
    assert not await async_redis().exists(keys_of(hard_problem(), ENDLESS).outcome)


async def test_cancelling_the_wait_frees_the_worker_and_the_users_turn(solver):
    await cancelled(await being_solved())
    assert await Solver("alice", free)(easy(), 1)
    assert not await async_redis().exists(keys_of(hard_problem(), ENDLESS).outcome)


async def test_one_user_has_one_job_on_the_queue_and_equal_jobs_are_one(solver):
    blocker = await being_solved("carol")
    asked = [("alice", 5), ("alice", 6), ("alice", 7), ("bob", 8), ("dave", 8)]
    waits = [asyncio.create_task(Solver(who, free)(easy(points), 1)) for who, points in asked]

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
    waiting = asyncio.create_task(Solver("alice", free)(easy(), 1))
    await until(lambda: async_redis().llen("solve"))
    await async_redis().delete("solve", keys_of(easy(), 1).claim)  # As when its lease lapses.
    await cancelled(blocker)
    assert await waiting


async def test_without_a_worker_the_wait_ends_in_words(paused, monkeypatch):
    monkeypatch.setattr(queue, "SILENCE_SECONDS", 0.1)
    with pytest.raises(PlannerError, match="not running"):
        await Solver("alice", free)(easy(), 1)


async def test_a_queue_that_does_not_move_ends_the_wait_in_words(paused, monkeypatch):
    monkeypatch.setattr(queue, "WAIT_SECONDS", 1)
    with pytest.raises(PlannerError, match="too busy"):
        await Solver("alice", free)(easy(), 1)


async def test_losing_redis_ends_the_wait_in_words(solver, monkeypatch, tmp_path):
    waiting = await being_solved()
    gone = Redis.from_url(f"unix://{tmp_path}/gone")
    monkeypatch.setattr(queue, "async_redis", lambda: gone)
    with pytest.raises(PlannerError, match="not running"):
        await waiting
    await async_redis().delete(keys_of(hard_problem(), ENDLESS).waiters)
