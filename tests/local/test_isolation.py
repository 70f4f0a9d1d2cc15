import os
import sys

import pytest
from django.db import connection

from accounts.models import User
from fpldata.connections import sync_redis
from tests.environment import _neighbouring_redis
from tests.plugins.servers import NetworkIsOff


@pytest.mark.parametrize("turn", [1, 2])
def test_each_test_starts_with_nothing_stored(alice, turn):
    assert User.objects.count() == 1
    assert sync_redis().incr("visits") == 1


def test_a_process_started_by_a_test_inherits_the_test_database(db, settings):
    assert connection.settings_dict["NAME"].startswith("test_")
    assert f"/{connection.settings_dict['NAME']}" in os.environ["DATABASE_URL"]
    assert os.environ["REDIS_URL"] == settings.REDIS_URL
    assert "ANTHROPIC_API_KEY" not in os.environ


@pytest.mark.parametrize(
    "event",
    [("socket.getaddrinfo", "fpl.invalid", 443), ("socket.connect", None, ("fpl.invalid", 443))],
)
def test_other_hosts_are_refused(event):
    # Raises the event that precedes a connection, and makes none.
    with pytest.raises(NetworkIsOff):
        sys.audit(*event)


@pytest.mark.parametrize(
    ("given", "used"),
    [
        ("redis://localhost", "redis://localhost/1"),
        ("redis://:secret@localhost:6380/4", "redis://:secret@localhost:6380/5"),
        ("unix:///run/redis.sock?db=2", "unix:///run/redis.sock?db=3"),
    ],
)
def test_the_developers_own_redis_database_is_left_alone(monkeypatch, given, used):
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)
    assert _neighbouring_redis(given) == used
