from django.conf import settings
from django.db import models


class DailySpend(models.Model):
    """What model calls cost on one UTC day, for one user or, with no user, the whole site.

    It counts what is reserved for calls under way. It does not hang from conversations, so
    deleting one refunds nothing.
    """

    day = models.DateField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True)
    microdollars = models.BigIntegerField(default=0)
    calls = models.PositiveIntegerField(default=0)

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
