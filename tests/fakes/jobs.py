"""A second kind of job, which stops halfway until a test tells it to go on."""

from fpldata.connections import sync_redis
from fpldata.jobs import Job, JobMonitor


def count_to(number: int, monitor: JobMonitor) -> list[int]:
    if number < 0:
        raise ValueError(number)
    monitor.progress = 0.5
    while not sync_redis().blpop(["go on"], 1) and not monitor.cancelled.is_set():
        pass
    return list(range(number))


COUNT = Job(count_to, label="counter", timeout_seconds=30)
