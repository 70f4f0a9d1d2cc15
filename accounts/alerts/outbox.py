"""The outbox: alerts become deliveries, which workers claim under a lease and then settle."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from accounts.alerts.channels.transport import Outcome, Parcel
from accounts.alerts.quiet_hours import find_quiet_span
from accounts.models import Alert, AlertChannel, ChannelKind, Delivery
from fpldata.clock import game_now
from fpldata.snapshot import grouped

Status = Delivery.Status

BATCH_SIZE = 500
FIRST_RETRY = timedelta(seconds=10)
LAST_RETRY = timedelta(minutes=30)
MAX_ATTEMPTS = 12
QUIET_RECHECK = timedelta(minutes=5)  # The user may change their quiet hours meanwhile.
KEEP_FOR = timedelta(days=30)


def publish(alerts: Sequence[Alert]) -> None:
    """In the caller's transaction, which has made or locked them."""
    now = timezone.now()
    theirs = AlertChannel.objects.filter(subscriber__in={alert.subscriber_id for alert in alerts})
    channels = grouped(theirs.defer("address", "keys"), lambda channel: channel.subscriber_id)
    Delivery.objects.bulk_create(
        Delivery(alert=alert, channel=channel, kind=channel.kind)
        for alert in alerts
        for channel in channels.get(alert.subscriber_id, ())
        if channel.kind != ChannelKind.APP  # The list in the app shows all that is published.
    )
    Alert.objects.filter(pk__in=[alert.pk for alert in alerts]).update(published_at=now)


@transaction.atomic
def publish_due() -> int:
    """Drafts that can wait no longer go as they stand."""
    due = Alert.objects.filter(
        published_at=None, publish_at__lte=timezone.now(), expires_at__gt=game_now()
    )
    if alerts := list(due.select_for_update(skip_locked=True, no_key=True)[:BATCH_SIZE]):
        publish(alerts)
    return len(alerts)


def has_due_deliveries() -> bool:
    return Delivery.objects.filter(status=Status.PENDING, attempt_at__lte=timezone.now()).exists()


@transaction.atomic
def claim(kind: ChannelKind, count: int, lease: timedelta) -> list[Parcel] | None:
    """None if nothing is due. No other worker takes these up until the lease has lapsed."""
    now, game_time = timezone.now(), game_now()
    due = Delivery.objects.filter(status=Status.PENDING, kind=kind, attempt_at__lte=now)
    # The alert is locked too, so that it is not withdrawn as it leaves.
    locked = due.select_for_update(skip_locked=True, no_key=True, of=("self", "alert"))
    rows = list(
        locked.select_related("alert__subscriber__user", "channel").order_by("attempt_at")[:count]
    )
    parcels = []
    for delivery in rows:
        alert, row = delivery.alert, Delivery.objects.filter(pk=delivery.pk)
        if reason := describe_lapse(delivery, game_time):
            row.update(status=Status.DROPPED, error=reason, finished_at=now)
        elif alert.kind and (quiet := find_quiet_span(alert.subscriber, game_time)):
            row.update(attempt_at=now + min(quiet[1] - game_time, QUIET_RECHECK))
        elif delivery.channel:
            parcels.append(Parcel(delivery, alert, delivery.channel, alert.expires_at - game_time))
    Delivery.objects.filter(pk__in=[parcel.delivery.pk for parcel in parcels]).update(
        attempts=F("attempts") + 1, attempt_at=now + lease, may_have_arrived=True
    )
    return parcels if rows else None


def describe_lapse(delivery: Delivery, now: datetime) -> str | None:
    alert, subscriber = delivery.alert, delivery.alert.subscriber
    if delivery.channel is None or not subscriber.user.is_active:
        return "Its channel has gone."
    if alert.expires_at <= now:
        return "Its moment has passed."
    return "Muted." if subscriber.muted and alert.kind else None


@transaction.atomic
def settle(outcomes: Sequence[tuple[Parcel, Outcome]]) -> None:
    sent = [parcel.delivery.pk for parcel, outcome in outcomes if not outcome.error]
    Delivery.objects.filter(pk__in=sent).update(
        status=Status.SENT, finished_at=timezone.now(), error=""
    )
    for parcel, outcome in outcomes:
        if outcome.error:
            record_failure(parcel.delivery, outcome)
    dead = [parcel.channel.pk for parcel, outcome in outcomes if outcome.channel_is_dead]
    AlertChannel.objects.filter(pk__in=dead).delete()


def record_failure(delivery: Delivery, outcome: Outcome) -> None:
    """Exponential back-off. `delivery` is as it was before this attempt."""
    now, row = timezone.now(), Delivery.objects.filter(pk=delivery.pk, status=Status.PENDING)
    if not outcome.may_retry or delivery.attempts + 1 >= MAX_ATTEMPTS:
        row.update(status=Status.FAILED, error=outcome.error, finished_at=now)
        return
    pause = max(min(FIRST_RETRY * 2**delivery.attempts, LAST_RETRY), outcome.retry_after)
    uncertain = delivery.may_have_arrived or outcome.may_have_arrived
    row.update(attempt_at=now + pause, error=outcome.error, may_have_arrived=uncertain)


def purge_old_alerts() -> None:
    """An alert stays while its event lasts, as its key is what stops it being sent again."""
    Alert.objects.filter(
        created_at__lt=timezone.now() - KEEP_FOR, expires_at__lt=game_now()
    ).delete()
