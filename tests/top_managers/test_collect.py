"""The sample as beat collects it, from the demo's pages served as if they were FPL's."""

from datetime import timedelta
from itertools import pairwise
from types import SimpleNamespace

import pytest
from asgiref.sync import async_to_sync
from django.utils import timezone
from msgspec import msgpack

from accounts.tasks import sample_top_managers
from fpldata.api.client import FplResponse
from fpldata.api.errors import FplError, FplMissing
from fpldata.api.pacing import Lane
from fpldata.connections import sync_redis
from fpldata.demo.api import respond
from fpldata.demo.calendar import BEFORE_DEADLINE, IN_PLAY, after_deadline
from fpldata.models import ManagerSample
from fpldata.top_managers import collect
from fpldata.top_managers.published import STAMP_KEY
from fpldata.top_managers.sample import Sample
from tests.plugins.top_managers import demo_sample

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("transactional_db")]


class Fpl:
    """With a clock that moves only when the collector sleeps."""

    def __init__(self):
        self.seconds, self.asked, self.fault = 0, [], lambda path: None

    def sleep(self, seconds):
        self.seconds += seconds

    def download(self, path, lane, give_up_at):
        assert lane is Lane.BACKGROUND
        self.asked.append((self.seconds, path))
        if error := self.fault(path):
            raise error
        return FplResponse(respond(path))


@pytest.fixture
def fpl(monkeypatch, demo, settings, manager, alice):
    """Alice has linked a team, on a site that is not the demo."""
    async_to_sync(manager)(demo, BEFORE_DEADLINE, alice, 101)
    settings.DEMO, fpl = False, Fpl()
    monkeypatch.setattr(collect, "download", fpl.download)
    clock = SimpleNamespace(monotonic=lambda: fpl.seconds, sleep=fpl.sleep)
    monkeypatch.setattr(collect, "time", clock)
    return fpl


def take_turns(count=2000):
    """Each as soon as its pause is over."""
    for _ in range(count):
        sample_top_managers()
        waiting = ManagerSample.objects.filter(requests__lt=1500).exclude(resume_at=None)
        if not waiting.update(resume_at=timezone.now()):
            return


def stored():
    return msgpack.decode(ManagerSample.objects.get().record, type=Sample)


def test_it_is_read_once_at_two_a_second_in_short_turns_and_within_the_budget(fpl):
    sample_top_managers()
    assert 0 < fpl.seconds <= 7
    assert not sync_redis().exists(STAMP_KEY)

    take_turns()
    sample_top_managers()

    times, paths = zip(*fpl.asked, strict=True)
    assert min(later - earlier for earlier, later in pairwise(times)) >= 0.5
    assert len(set(paths)) == len(paths) == ManagerSample.objects.get().requests <= 1500
    assert stored() == demo_sample(BEFORE_DEADLINE)
    assert len(stored().managers) == 1008

    sync_redis().delete(STAMP_KEY)
    sample_top_managers()
    assert sync_redis().exists(STAMP_KEY)


def test_after_a_fault_it_waits_and_then_goes_on_from_where_it_was(fpl):
    fpl.fault = lambda path: len(fpl.asked) == 150 and FplError("FPL is updating the game.")
    for _ in range(14):
        sample_top_managers()
    assert len(fpl.asked) == 150

    take_turns()

    paths = [path for _, path in fpl.asked]
    assert len(paths) == len(set(paths)) + 1
    assert len(stored().managers) == 1008


def test_failures_count_towards_the_budget(fpl):
    sample_top_managers()
    ManagerSample.objects.update(requests=1497)
    fpl.asked, fpl.fault = [], lambda path: FplError("FPL cannot be reached.")

    take_turns()
    ManagerSample.objects.update(resume_at=timezone.now())
    sample_top_managers()

    assert len(fpl.asked) == 3


def test_a_worker_that_dies_is_replaced_when_its_lease_ends_and_its_requests_still_count(fpl):
    fpl.fault = lambda path: len(fpl.asked) == 3 and SystemExit()
    with pytest.raises(SystemExit):
        sample_top_managers()
    sample_top_managers()
    assert len(fpl.asked) == 3

    ManagerSample.objects.update(resume_at=timezone.now() - timedelta(seconds=1))
    sample_top_managers()

    assert ManagerSample.objects.get().requests == len(fpl.asked) > 3


@pytest.mark.parametrize(("now", "is_kept"), [(after_deadline(17, 0.2), True), (IN_PLAY, False)])
def test_missing_picks_are_waited_for_only_while_fpl_updates(fpl, settings, now, is_kept):
    settings.FPL_NOW = now
    fpl.fault = lambda path: "picks" in path and FplMissing(path)

    take_turns(12)

    assert (len(stored().queue) == 1008) is is_kept


def test_an_fpl_with_no_overall_league_is_asked_ever_less_often(fpl):
    fpl.fault = FplMissing
    take_turns(7)
    sample_top_managers()

    assert len(fpl.asked) == 8
    assert ManagerSample.objects.get().resume_at > timezone.now() + timedelta(minutes=14)


@pytest.mark.parametrize("why", ["nobody is linked", "it is off", "it is pre-season"])
def test_fpl_is_left_alone(fpl, alice, settings, why):
    if why == "nobody is linked":
        alice.corrections.all().delete()
    settings.SAMPLE_TOP_MANAGERS = why != "it is off"
    settings.FPL_NOW = after_deadline(1, -1) if why == "it is pre-season" else BEFORE_DEADLINE

    sample_top_managers()

    assert fpl.asked == []
