from django.db import models
from django.utils import timezone

from fpldata.snapshot import season_name


class ManagerSample(models.Model):
    """A gameweek's sample of the overall league. See `fpldata.top_managers`."""

    start_year = models.PositiveSmallIntegerField()
    gameweek = models.PositiveSmallIntegerField()
    record = models.BinaryField(help_text="The managers read, and the requests still to make.")
    requests = models.PositiveSmallIntegerField(default=0)
    failures = models.PositiveSmallIntegerField(default=0, help_text="In a row.")
    resume_at = models.DateTimeField(
        null=True, default=timezone.now, help_text="A lease or a pause. Empty once complete."
    )
    is_usable = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["start_year", "gameweek"], name="one_sample_a_week")
        ]

    def __str__(self) -> str:
        return f"{season_name(self.start_year)} GW{self.gameweek}"
