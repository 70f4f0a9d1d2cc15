from django.db import models

from fpldata.models.season import SeasonRow


class Change(models.Model):
    """Something that differed between two refreshes. `fpldata.changes` lists the values."""

    class Kind(models.TextChoices):
        FLAG = "flag"
        NEWS = "news"
        PRICE = "price"
        CLUB = "club"
        NEW_PLAYER = "new player"
        SET_PIECES = "set pieces"
        FIXTURE = "fixture"
        DEADLINE = "deadline"

    season = models.ForeignKey(SeasonRow, models.CASCADE, related_name="changes", db_index=False)
    at = models.DateTimeField(help_text="When we saw it, by the game's clock.")
    kind = models.CharField(choices=Kind)
    player_id = models.IntegerField(null=True, blank=True)
    fixture_id = models.IntegerField(null=True, blank=True)
    gameweek = models.IntegerField(null=True, blank=True)
    before = models.JSONField()
    after = models.JSONField()

    class Meta:
        ordering = ["at", "id"]
        indexes = [models.Index(fields=["season", "at"], name="changes_in_order")]

    def __str__(self) -> str:
        return f"{self.kind} at {self.at:%d %b %H:%M}"
