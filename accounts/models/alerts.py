"""Who wants which alerts, and the outbox. Each time says whether it is by the game's clock."""

from functools import cached_property
from typing import Self
from uuid import uuid4
from zoneinfo import ZoneInfo

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from accounts.models.user import User


class AlertKind(models.TextChoices):
    DEADLINE = "deadline", "The deadline is near"
    NEWS = "news", "News changes my squad, plans or watchlist"
    PRICES = "prices", "Tonight’s prices would break my move or cut a selling price"
    FIXTURES = "fixtures", "A fixture or deadline moves"
    RIVALS = "rivals", "Rivals’ captains and chips, after the deadline"
    SCORE = "score", "My final score, rank and chances"


class ChannelKind(models.TextChoices):
    NTFY = "ntfy", "ntfy"
    PUSH = "push", "Web Push"
    EMAIL = "email", "Email"
    APP = "app", "In the app"


def default_kinds() -> list[str]:
    return [AlertKind.DEADLINE, AlertKind.NEWS, AlertKind.PRICES, AlertKind.FIXTURES]


def default_reminders() -> list[int]:
    return [24 * 60, 2 * 60]


class SubscriberQuerySet(models.QuerySet["Subscriber"]):
    def listening(self) -> Self:
        has_channel = Exists(AlertChannel.objects.filter(subscriber=OuterRef("pk")))
        return self.filter(has_channel, muted=False, user__is_active=True)


class Subscriber(models.Model):
    """A user's choice of alerts, and how far we have got in telling them."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    kinds = ArrayField(models.CharField(choices=AlertKind), default=default_kinds)
    reminder_minutes = ArrayField(models.PositiveIntegerField(), default=default_reminders)
    watched_codes = ArrayField(models.PositiveIntegerField(), default=list)
    quiet_from = models.TimeField(null=True, blank=True)
    quiet_until = models.TimeField(null=True, blank=True)
    muted = models.BooleanField(default=False)

    since = models.DateTimeField(default=timezone.now, help_text="Game clock. Nothing before it.")
    last_change_id = models.BigIntegerField(default=0, help_text="The cursor into FPL's changes.")
    checked_version = models.BigIntegerField(default=0, help_text="Of the season's data.")
    check_at = models.DateTimeField(null=True, blank=True, help_text="Game clock.")
    plan = models.JSONField(null=True, blank=True, help_text="A PlanOutline, as last solved.")
    planned_at = models.DateTimeField(default=timezone.now, help_text="When it was last tried.")
    replan_at = models.DateTimeField(default=timezone.now)

    objects = SubscriberQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Subscriber {self.pk}"

    @cached_property
    def time_zone(self) -> ZoneInfo:
        return ZoneInfo(self.user.time_zone)


class AlertChannel(models.Model):
    """One way to reach a user. Each browser that takes Web Push is a channel of its own."""

    subscriber = models.ForeignKey(Subscriber, models.CASCADE, "channels", db_index=False)
    kind = models.CharField(choices=ChannelKind)
    address = models.TextField(blank=True, help_text="An ntfy topic or a push endpoint.")
    keys = models.JSONField(default=dict, blank=True, help_text="A browser's, for Web Push.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["subscriber", "kind", "address"], name="one_channel_per_address"
            )
        ]

    def __str__(self) -> str:
        return self.get_kind_display()


class AlertQuerySet(models.QuerySet["Alert"]):
    def owned_by(self, user: User) -> Self:
        return self.filter(subscriber=user.pk)

    def published(self) -> Self:
        return self.exclude(published_at=None)


class Alert(models.Model):
    """One thing to tell one user. Until it is published it is a draft, which nobody sees."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    subscriber = models.ForeignKey(Subscriber, models.CASCADE, "alerts", db_index=False)
    key = models.CharField(help_text="Names its event, so that no event is told twice.")
    kind = models.CharField(choices=AlertKind, blank=True, help_text="Blank for a test.")
    title = models.TextField(blank=True)
    body = models.TextField(blank=True)
    advice = models.TextField(blank=True, help_text="What to do. It follows the body.")
    urgent = models.BooleanField(default=False)
    gameweek = models.PositiveSmallIntegerField(null=True, blank=True)
    player_codes = ArrayField(models.PositiveIntegerField(), default=list)
    after_change_id = models.BigIntegerField(null=True, help_text="Where its changes begin.")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(help_text="Game clock.")
    complete_at = models.DateTimeField(null=True, help_text="When to ask the planner or FPL.")
    publish_at = models.DateTimeField(null=True, help_text="When it goes, complete or not.")
    published_at = models.DateTimeField(null=True)

    objects = AlertQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["subscriber", "key"], name="one_alert_per_event")
        ]
        indexes = [
            models.Index(
                fields=["publish_at"], condition=Q(published_at=None), name="alerts_to_publish"
            ),
            models.Index(
                fields=["complete_at"], condition=~Q(complete_at=None), name="alerts_to_complete"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind or 'test'} alert"

    @property
    def text(self) -> str:
        return f"{self.body}\n{self.advice}".strip()


class Delivery(models.Model):
    """One alert on its way through one channel: a row of the outbox."""

    class Status(models.TextChoices):
        PENDING = "pending"
        SENT = "sent"
        FAILED = "failed"
        DROPPED = "dropped"

    alert = models.ForeignKey(Alert, models.CASCADE, "deliveries", db_index=False)
    channel = models.ForeignKey(AlertChannel, models.SET_NULL, "deliveries", null=True)
    kind = models.CharField(choices=ChannelKind, help_text="Outlasts its channel.")
    status = models.CharField(choices=Status, default=Status.PENDING)
    attempts = models.PositiveSmallIntegerField(default=0)
    # Set before an attempt and cleared by a definite refusal, so it outlasts a killed worker.
    may_have_arrived = models.BooleanField(default=False)
    attempt_at = models.DateTimeField(default=timezone.now, help_text="The next, if pending.")
    finished_at = models.DateTimeField(null=True)
    error = models.CharField(blank=True)

    class Meta:
        verbose_name_plural = "deliveries"
        constraints = [
            models.UniqueConstraint(fields=["alert", "channel"], name="one_delivery_per_channel")
        ]
        indexes = [
            models.Index(
                fields=["kind", "attempt_at"], condition=Q(status="pending"), name="outbox"
            )
        ]

    def __str__(self) -> str:
        return f"Delivery {self.pk}"
