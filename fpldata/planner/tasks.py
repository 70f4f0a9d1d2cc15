"""The worker's side of a solve."""

import math
import time

import msgspec
from celery import shared_task

from fpldata.connections import sync_redis
from fpldata.planner.jobs import LEASE_SECONDS, PULSE_KEY, Job, Keys, Outcome
from fpldata.planner.problem import SolveStatus
from fpldata.planner.solver.search import OutOfTime, solve
from fpldata.planner.solver.work_budget import WorkBudget

CACHE_SECONDS = 1800
RENEW_EVERY_SECONDS = 0.1


@shared_task(soft_time_limit=30, time_limit=35)
def solve_job(encoded_job: str) -> None:
    keys = Keys.of(encoded_job.encode())
    lease = Lease(keys)
    try:
        if not lease.is_unwanted():
            outcome = attempt(msgspec.json.decode(encoded_job, type=Job), lease)
            if not lease.abandoned:
                deliver(keys, outcome)
    finally:
        sync_redis().delete(keys.claim)


class Lease:
    def __init__(self, keys: Keys) -> None:
        self._keys, self._renewed = keys, -math.inf
        self.abandoned = False

    def is_unwanted(self) -> bool:
        """The search asks at every step, so this is also where the worker shows that it lives."""
        if not self.abandoned and time.monotonic() - self._renewed > RENEW_EVERY_SECONDS:
            renewal = sync_redis().pipeline()
            renewal.set(self._keys.claim, "solving", ex=LEASE_SECONDS)
            renewal.set(PULSE_KEY, 1, ex=LEASE_SECONDS)
            renewal.exists(self._keys.waiters)
            self.abandoned, self._renewed = not renewal.execute()[-1], time.monotonic()
        return self.abandoned


def attempt(job: Job, lease: Lease) -> Outcome:
    try:
        return Outcome(
            plan=solve(job.problem, WorkBudget(job.work, job.seconds, lease.is_unwanted))
        )
    except OutOfTime:
        return Outcome(out_of_time=True)


def deliver(keys: Keys, outcome: Outcome) -> None:
    """An answer that the clock cut short is not cached: a quieter moment may better it."""
    redis, encoded = sync_redis(), msgspec.json.encode(outcome)
    if not (
        outcome.out_of_time or (outcome.plan and outcome.plan.ending == SolveStatus.TIME_LIMIT)
    ):
        redis.set(keys.outcome, encoded, ex=CACHE_SECONDS)
    delivery = redis.pipeline()
    for mailbox in redis.smembers(keys.waiters):
        delivery.rpush(mailbox, encoded)
        delivery.expire(mailbox, LEASE_SECONDS)
    delivery.execute()
