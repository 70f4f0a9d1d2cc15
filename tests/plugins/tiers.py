"""Marks tests as `slow` by what they use, so that a new one falls in the right tier by itself.

`make test-quick` leaves those out. Mark by hand a test that is slow for another reason, such as
training or fuzzing.
"""

import pytest

from tests.local.processes import Running, run

# A browser, a real port, a Celery worker, and FPL's recordings over HTTP.
SLOW_FIXTURES = {"chromium", "site", "web_server", "solver", "replay"}


@pytest.hookimpl(tryfirst=True)  # Before `-m` deselects.
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames) or starts_processes(item.module):
            item.add_marker("slow")


def starts_processes(module):
    return any(value is Running or value is run for value in vars(module).values())
