from django.db import models

from fpldata.snapshot import season_name


class DeadlineForecast(models.Model):
    """The last forecast before a deadline, beside FPL's own. See `fpldata.forecast.tracking`."""

    start_year = models.PositiveSmallIntegerField()
    gameweek = models.PositiveSmallIntegerField()
    made_at = models.DateTimeField(help_text="By the game's clock.")
    points = models.JSONField(help_text="Ours and FPL's, by player id.")
    grade = models.JSONField(null=True, help_text="How both did, once the points are final.")

    class Meta:
        ordering = ["-start_year", "-gameweek"]
        constraints = [
            models.UniqueConstraint(fields=["start_year", "gameweek"], name="one_forecast_a_week")
        ]

    def __str__(self) -> str:
        return f"{season_name(self.start_year)} GW{self.gameweek}"
