from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

# No model call lasts this long, so an older reservation was left by a crash and is never returned.
RESERVATION_LIFETIME = timedelta(minutes=10)


class Spend(models.Model):
    """What model calls cost on one UTC day, counting what is reserved for calls under way."""

    day = models.DateField()
    microdollars = models.BigIntegerField(default=0)
    calls = models.PositiveIntegerField(default=0)
    reserved_microdollars = models.BigIntegerField(default=0)
    reserved_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True

    @property
    def settled_microdollars(self) -> int:
        """Without the reservations that may yet be returned."""
        is_recent = self.reserved_at and timezone.now() - self.reserved_at < RESERVATION_LIFETIME
        return self.microdollars - (self.reserved_microdollars if is_recent else 0)


class DailySpend(Spend):
    """One user's or, with no user, the whole site's. Deleting a chat refunds nothing."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True)

    class Meta:
        verbose_name_plural = "daily spend"
        constraints = [
            models.UniqueConstraint(fields=["day", "user"], name="one_spend_per_user_and_day"),
            models.UniqueConstraint(
                fields=["day"], condition=models.Q(user=None), name="one_site_spend_per_day"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.user or 'Whole site'} on {self.day}"


class NewAccountSpend(Spend):
    """That of all accounts under a day old, together."""

    day = models.DateField(unique=True)

    def __str__(self) -> str:
        return f"New accounts on {self.day}"


class DeletedAccountSpend(models.Model):
    """What an account had spent on the day that it was deleted. It is kept only for that day."""

    day = models.DateField()
    email_digest = models.CharField(max_length=64, unique=True)
    microdollars = models.BigIntegerField()

    def __str__(self) -> str:
        return f"A deleted account on {self.day}"
