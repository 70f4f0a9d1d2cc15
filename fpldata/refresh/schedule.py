"""When the next refresh is due. The game's clock sets the pace, and the real one keeps it."""

from datetime import datetime, timedelta

from django.utils import timezone

from fpldata.clock import game_now
from fpldata.game import Fixture, Season
from fpldata.models import Refresh
from fpldata.store import load_snapshot

MINUTE = timedelta(minutes=1)
HOUR = timedelta(hours=1)
DAY = timedelta(days=1)
# Beat asks at intervals, so a refresh that is nearly due is due.
SLACK = timedelta(seconds=5)
FIRST_RETRY = timedelta(seconds=15)
LAST_RETRY = 5 * MINUTE


def is_due() -> bool:
    due = next_due()
    return due is None or timezone.now() >= due - SLACK


def next_due() -> datetime | None:
    """None if there is nothing to wait for. If a refresh is still under way, the lock says so."""
    recent = list(Refresh.objects.all()[:6])
    if not recent or recent[0].finished_at is None:
        return None
    done = [log.status == Refresh.Status.DONE for log in recent]
    if failures := [*done, True].index(True):
        return recent[0].finished_at + min(FIRST_RETRY * (1 << (failures - 1)), LAST_RETRY)
    snapshot = load_snapshot()
    return recent[0].started_at + interval(snapshot.season, game_now()) if snapshot else None


def interval(season: Season, now: datetime) -> timedelta:
    if any(_in_play(fixture, now) for fixture in season.fixtures):
        return MINUTE
    # Team news comes before a deadline, and FPL's own update after it.
    if any(-3 * HOUR <= now - week.deadline <= 1.5 * HOUR for week in season.gameweeks):
        return 3 * MINUTE
    # FPL lists only the coming nights' changes, so the one just past goes by its time of day.
    if any((now - time) % DAY <= 20 * MINUTE for time in season.price_change_times):
        return 2 * MINUTE
    if any(_awaits_bonus(fixture, now) for fixture in season.fixtures):
        return 5 * MINUTE
    return HOUR


def _in_play(fixture: Fixture, now: datetime) -> bool:
    """By the clock, since what we hold may not show that it has started."""
    return not fixture.over and _kicked_off_within(4 * HOUR, fixture, now)


def _awaits_bonus(fixture: Fixture, now: datetime) -> bool:
    return not fixture.confirmed and _kicked_off_within(5 * HOUR, fixture, now)


def _kicked_off_within(span: timedelta, fixture: Fixture, now: datetime) -> bool:
    return fixture.kickoff is not None and fixture.kickoff <= now <= fixture.kickoff + span
