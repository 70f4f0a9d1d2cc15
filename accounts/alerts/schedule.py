"""The alerts that go by the game's clock, and when each may be sent to a user."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from accounts.alerts.quiet_hours import avoid_quiet_hours
from accounts.models import AlertKind, Subscriber
from fpldata.game import Gameweek
from fpldata.snapshot import Snapshot
from fpldata.stats.prices import next_change_at

PRICE_NOTICE = timedelta(hours=5)  # Prices change about midnight in Britain.
PICKS_PUBLIC_AFTER = timedelta(hours=1)
RIVALS_LAST = timedelta(days=1)
SCORE_LASTS = timedelta(days=3)  # From the last kick-off.


@dataclass(frozen=True)
class Occasion:
    kind: AlertKind
    key: str
    gameweek: int
    starts_at: datetime
    ends_at: datetime


def list_occasions(subscriber: Subscriber, snapshot: Snapshot, now: datetime) -> list[Occasion]:
    """Those that the user wants, and that are under way or still to come."""
    occasions: list[Occasion] = []
    if coming := snapshot.next_gameweek(now):
        occasions += list_reminders(subscriber, coming)
        if change_at := next_change_at(snapshot, now):
            start = avoid_quiet_hours(subscriber, change_at - PRICE_NOTICE, change_at)
            key = f"prices:{change_at:%F}"
            occasions.append(Occasion(AlertKind.PRICES, key, coming.id, start, change_at))
    if current := snapshot.current_gameweek(now):
        occasions += (o for o in list_results(snapshot, current) if o.starts_at >= subscriber.since)
    return [each for each in occasions if each.kind in subscriber.kinds and now < each.ends_at]


def list_reminders(subscriber: Subscriber, week: Gameweek) -> Iterator[Occasion]:
    """Each lasts until the next. A deadline that moves is a new event, with new reminders."""
    ends_at = deadline = week.deadline
    for minutes in sorted(subscriber.reminder_minutes):
        start = avoid_quiet_hours(subscriber, deadline - timedelta(minutes=minutes), deadline)
        if subscriber.since <= start < ends_at:
            key = f"deadline:{deadline:%F %R}:{minutes}"
            yield Occasion(AlertKind.DEADLINE, key, week.id, start, ends_at)
            ends_at = start


def list_results(snapshot: Snapshot, week: Gameweek) -> Iterator[Occasion]:
    name, public_at = f"{snapshot.name}:{week.id}", week.deadline + PICKS_PUBLIC_AFTER
    yield Occasion(AlertKind.RIVALS, f"rivals:{name}", week.id, public_at, public_at + RIVALS_LAST)
    kickoffs = [match.kickoff for match in snapshot.gameweek_fixtures(week.id) if match.kickoff]
    if week.checked and kickoffs:
        last = max(kickoffs)
        yield Occasion(AlertKind.SCORE, f"score:{name}", week.id, last, last + SCORE_LASTS)
