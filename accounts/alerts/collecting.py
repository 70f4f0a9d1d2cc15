"""Filling the outbox. It is quick: it asks neither the planner nor FPL.

Each subscriber has a cursor into the refresh's changes. Their row is locked while their alerts are
written and the cursor moves, in one transaction, so two workers or a kill neither lose an event
nor repeat it. In quiet hours the cursor stands still, and the morning brings one net message.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache, cached_property

import structlog
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts.alerts.messages.changes import find_news, write_news
from accounts.alerts.messages.deadline import write_reminder
from accounts.alerts.messages.prices import write_price_warning
from accounts.alerts.messages.recipient import AlertText, Recipient
from accounts.alerts.quiet_hours import find_quiet_span
from accounts.alerts.schedule import Occasion, list_occasions
from accounts.models import Alert, AlertKind, Delivery, Subscriber
from accounts.team.state import TeamState, load_team_states
from fpldata.changes import changes_between, last_change_id, net_changes
from fpldata.clock import game_now
from fpldata.models import Change
from fpldata.snapshot import Snapshot, grouped
from fpldata.store import load_snapshot
from fpldata.store.database import stored_stamp

log = structlog.get_logger(__name__)

BATCH_SIZE = 500
NEWS_LASTS = timedelta(days=2)
# A draft waits this long for its plan, if few enough are waiting for the planner to manage them.
WAIT_FOR_PLAN = timedelta(seconds=25)
MAX_WAITING = 20


def is_latest(snapshot: Snapshot) -> bool:
    """A refresh commits its changes a moment before other processes have its snapshot."""
    stamp = stored_stamp()
    return stamp is not None and stamp.version == snapshot.version


@transaction.atomic
def collect_batch() -> int:
    """Check some of the subscribers who have new data or a time that has come. Returns how many."""
    snapshot, latest_id, now = load_snapshot(), last_change_id(), game_now()
    if snapshot is None or not is_latest(snapshot):
        return 0
    due = Subscriber.objects.listening().filter(
        Q(checked_version__lt=snapshot.version) | Q(check_at__lte=now)
    )
    locked = due.select_related("user").select_for_update(
        skip_locked=True, no_key=True, of=["self"]
    )
    if subscribers := list(locked[:BATCH_SIZE]):
        AlertCollector(subscribers, snapshot, latest_id, now).run()
    return len(subscribers)


def fill(alert: Alert, text: AlertText | None) -> Alert:
    """With no text it is left empty, and is never published."""
    text = text or AlertText("", "")
    alert.title, alert.body, alert.advice = text.title, text.body, text.advice
    alert.urgent, alert.player_codes = text.urgent, [player.code for player in text.players]
    return alert


class AlertCollector:
    """One batch of locked subscribers, in a fixed number of queries."""

    def __init__(
        self, subscribers: Sequence[Subscriber], snapshot: Snapshot, latest_id: int, now: datetime
    ) -> None:
        self.subscribers, self.snapshot = subscribers, snapshot
        self.latest_id, self.now = latest_id, now
        self.alerts = Alert.objects.filter(subscriber__in=subscribers, expires_at__gt=now)
        self.changes_after = cache(self._load_changes_after)
        self.withdrawn: list[Alert] = []

    def run(self) -> None:
        drafts: list[Alert] = []
        for subscriber in self.subscribers:
            try:
                drafts += list(self._check(subscriber))
            except (LookupError, ValueError):
                # Data that makes no sense for one user must not silence the others for ever.
                log.exception("alerts could not be written", user=subscriber.pk)
        Alert.objects.filter(pk__in=[alert.pk for alert in self.withdrawn]).delete()
        schedule_drafts(drafts)
        Alert.objects.bulk_create(drafts)
        progress = grouped(self.subscribers, lambda each: (each.last_change_id, each.check_at))
        for (change_id, check_at), group in progress.items():
            Subscriber.objects.filter(pk__in=[each.pk for each in group]).update(
                last_change_id=change_id, check_at=check_at, checked_version=self.snapshot.version
            )

    def _check(self, subscriber: Subscriber) -> Iterator[Alert]:
        """Its new drafts. It also moves the subscriber's cursor and next check, unsaved."""
        if quiet := find_quiet_span(subscriber, self.now):
            subscriber.check_at = quiet[1]
            return
        occasions = list_occasions(subscriber, self.snapshot, self.now)
        coming = self.snapshot.next_gameweek(self.now)
        times = [t for each in occasions for t in (each.starts_at, each.ends_at) if t > self.now]
        subscriber.check_at = min([*times, *([coming.deadline] if coming else [])], default=None)
        after_id, subscriber.last_change_id = subscriber.last_change_id, self.latest_id
        if coming and (news := self._draft_news(subscriber, after_id, coming.deadline)):
            yield news
        for occasion in occasions:
            if occasion.starts_at > self.now:
                continue
            if (subscriber.pk, occasion.key) not in self._told:
                yield from self._draft_occasion(self._recipient(subscriber), occasion)
            elif occasion.kind == AlertKind.PRICES:
                yield from self._draft_shortfall(subscriber, occasion)

    def _draft_news(
        self, subscriber: Subscriber, after_id: int, deadline: datetime
    ) -> Alert | None:
        if not (changes := self.changes_after(after_id)):
            return None
        recipient = self._recipient(subscriber)
        items = find_news(recipient, changes)
        if items and (unsent := self._unsent_news.get(subscriber.pk)):
            # It is told afresh with what has happened since, which may cancel it.
            self.withdrawn.append(unsent)
            after_id = unsent.after_change_id or 0
            items = find_news(recipient, self.changes_after(after_id))
        if not items:
            return None
        needs_plan = recipient.can_plan and any(item.needs_plan for item in items)
        alert = Alert(
            subscriber=subscriber,
            key=f"changes:{self.latest_id}",
            kind=AlertKind.NEWS if items[0].player else AlertKind.FIXTURES,
            gameweek=recipient.state.gameweek,
            after_change_id=after_id,
            expires_at=min(deadline, self.now + NEWS_LASTS),
            complete_at=timezone.now() if needs_plan else None,
        )
        return fill(alert, write_news(items))

    def _draft_occasion(self, recipient: Recipient, occasion: Occasion) -> Iterator[Alert]:
        text, needs_more = None, recipient.can_plan
        if occasion.kind == AlertKind.DEADLINE:
            text = write_reminder(recipient)
        elif occasion.kind == AlertKind.PRICES:
            # Nothing is stored while there is nothing to say, as the predictor moves all evening.
            if (text := write_price_warning(recipient, occasion.ends_at)) is None:
                return
        elif not (needs_more := recipient.state.entry_id is not None):
            return
        alert = Alert(
            subscriber=recipient.subscriber,
            key=occasion.key,
            kind=occasion.kind,
            gameweek=occasion.gameweek,
            expires_at=occasion.ends_at,
            complete_at=timezone.now() if needs_more else None,
        )
        yield fill(alert, text)

    def _draft_shortfall(self, subscriber: Subscriber, occasion: Occasion) -> Iterator[Alert]:
        """A mild price warning is followed, once, by one that the planned move would break."""
        key, mild = f"{occasion.key}:short", self._mild_warnings.get((subscriber.pk, occasion.key))
        if mild is None or (subscriber.pk, key) in self._told:
            return
        recipient = self._recipient(subscriber)
        text = write_price_warning(recipient, occasion.ends_at)
        if text is None or not text.urgent:
            return
        if mild.published_at is None:
            # Its plan would rewrite it to say the same, so this takes its place.
            self.withdrawn.append(mild)
            yield from self._draft_occasion(recipient, occasion)
            return
        alert = Alert(
            subscriber=subscriber,
            key=key,
            kind=occasion.kind,
            gameweek=occasion.gameweek,
            expires_at=occasion.ends_at,
        )
        yield fill(alert, text)

    def _load_changes_after(self, after_id: int) -> list[Change]:
        """Net of what came and went, and without what the last deadline or time has overtaken."""
        changes = changes_between(self.snapshot, after_id, self.latest_id)
        current = self.snapshot.current_gameweek(self.now)
        since = max([self.now - NEWS_LASTS, *([current.deadline] if current else [])])
        return [change for change in net_changes(changes) if change.at >= since]

    def _recipient(self, subscriber: Subscriber) -> Recipient:
        return Recipient(subscriber, self._teams[subscriber.pk])

    @cached_property
    def _teams(self) -> dict[int, TeamState]:
        return load_team_states([each.user for each in self.subscribers], self.snapshot, self.now)

    @cached_property
    def _told(self) -> set[tuple[int, str]]:
        everything = Alert.objects.filter(subscriber__in=self.subscribers, after_change_id=None)
        recent = everything.filter(expires_at__gt=self.now - NEWS_LASTS)
        return set(recent.values_list("subscriber", "key"))

    @cached_property
    def _mild_warnings(self) -> dict[tuple[int, str], Alert]:
        """By user and key. Locked, so that none is rewritten or published meanwhile."""
        mild = self.alerts.filter(kind=AlertKind.PRICES, urgent=False).select_for_update()
        return {(alert.subscriber_id, alert.key): alert for alert in mild}

    @cached_property
    def _unsent_news(self) -> dict[int, Alert]:
        """By user, their latest news if it has reached them nowhere. Locked against senders."""
        news = self.alerts.exclude(after_change_id=None).order_by("after_change_id", "created_at")
        latest = {alert.subscriber_id: alert for alert in news.select_for_update()}
        deliveries = grouped(
            Delivery.objects.filter(alert__in=latest.values()), lambda each: each.alert_id
        )
        return {
            user_id: alert
            for user_id, alert in latest.items()
            if alert.published_at is None or is_stuck(deliveries.get(alert.pk, []))
        }


def is_stuck(deliveries: Sequence[Delivery]) -> bool:
    return bool(deliveries) and all(
        each.status == Delivery.Status.PENDING and not each.may_have_arrived for each in deliveries
    )


def schedule_drafts(drafts: Sequence[Alert]) -> None:
    """The first few that want a plan wait for it. The others go now, and a plan may follow."""
    now = timezone.now()
    places = MAX_WAITING - Alert.objects.filter(published_at=None, publish_at__gt=now).count()
    for alert in (draft for draft in drafts if draft.body):
        waits = alert.complete_at is not None and places > 0
        alert.publish_at = now + WAIT_FOR_PLAN if waits else now
        places -= waits
