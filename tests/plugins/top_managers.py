"""The demo's sample of the top managers, without the task that collects it."""

from functools import cache

from msgspec import msgpack

from fpldata.demo.api import respond
from fpldata.demo.calendar import current_gameweek
from fpldata.demo.settings import RULES, TOTAL_MANAGERS
from fpldata.top_managers.published import publish_sample
from fpldata.top_managers.sample import read_next, start_sample


@cache
def demo_sample(now):
    sample = start_sample(2026, current_gameweek(now), TOTAL_MANAGERS)
    while sample.queue:
        read_next(sample, RULES, lambda path: respond(path, now), updating=False)
    return sample


def publish_demo_sample(now):
    publish_sample(f"demo at {now}", msgpack.encode(demo_sample(now)))
