"""The real scheduler and the real worker, as an installation runs them."""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.utils import timezone
from django_celery_beat.models import IntervalSchedule, PeriodicTask

from chat.models import AgentRun, Conversation
from fpldata.connections import sync_redis
from fpldata.models import Refresh
from fpldata.store import load_snapshot


@pytest.fixture
def start(fpl):
    with ExitStack() as started:

        def start(*command):
            environment = os.environ | fpl.server.settings()
            process = subprocess.Popen([sys.executable, "-m", "fplchat", *command], env=environment)
            started.enter_context(process)
            started.callback(process.terminate)

        yield start


def eventually(condition):
    give_up_at = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up_at
        time.sleep(0.1)


def queued():
    return Counter(json.loads(m)["headers"]["task"] for m in sync_redis().lrange("refresh", 0, -1))


def test_beat_gets_the_data_refreshed_and_lost_answers_ended(start, alice, settings):
    long_ago = timezone.now() - timedelta(hours=1)
    daily = IntervalSchedule.objects.create(every=1, period="days")
    for name in settings.CELERY_BEAT_SCHEDULE:  # Overdue, to spare the test an interval's wait.
        PeriodicTask.objects.create(name=name, interval=daily, last_run_at=long_ago)
    chat = Conversation.objects.create(user=alice)
    AgentRun.objects.create(user=alice, conversation=chat, status="running", lease_until=long_ago)

    start("beat")
    # One of these is sent as beat starts, and not by its schedule.
    eventually(lambda: queued()["fpldata.tasks.refresh_if_due"] >= 2)
    start("worker", "refresh", "--concurrency=1")
    eventually(lambda: (snapshot := load_snapshot()) and snapshot.season.projections)
    eventually(lambda: AgentRun.objects.get().status == "interrupted")
    assert Refresh.objects.last().status == "done"
