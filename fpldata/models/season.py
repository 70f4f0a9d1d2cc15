"""A season in Postgres: a row for each record of `fpldata.game`, under its season and its ids.

The fields of a record are declared once, in `fpldata.game`, and stored as JSON.
"""

from typing import ClassVar

from django.db import models

from fpldata.clock import game_now
from fpldata.snapshot import season_name


class SeasonRow(models.Model):
    start_year = models.PositiveSmallIntegerField(primary_key=True)
    # Rises with every change, across seasons. The season with the highest is the current one.
    version = models.PositiveBigIntegerField(unique=True)
    fetched_at = models.DateTimeField()
    first_read_at = models.DateTimeField(default=game_now, help_text="By the game's clock.")
    record = models.JSONField()
    # For each of FPL's pages, the state of the game when we last read it.
    # See `fpldata.api.fingerprints`.
    page_marks = models.JSONField(default=dict)
    # What the stored projections were made from. See `fpldata.refresh.projections`.
    forecast_mark = models.TextField(blank=True)

    class Meta:
        verbose_name = "season"
        ordering = ["-version"]

    def __str__(self) -> str:
        return season_name(self.start_year)


class RecordRow(models.Model):
    # The columns that tell a season's rows apart, each named as the record's field is.
    keys: ClassVar[tuple[str, ...]]

    season = models.ForeignKey(SeasonRow, models.CASCADE, related_name="+", db_index=False)
    record = models.JSONField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self._meta.verbose_name} {self.pk}"


class NumberedRow(RecordRow):
    keys = ("id",)

    pk = models.CompositePrimaryKey("season", *keys)
    id = models.IntegerField()

    class Meta:
        abstract = True


class ClubRow(NumberedRow):
    pass


class PlayerRow(NumberedRow):
    pass


class GameweekRow(NumberedRow):
    pass


class FixtureRow(NumberedRow):
    pass


class MatchRatesRow(NumberedRow):
    pass


class MatchRow(RecordRow):
    keys = ("player_id", "fixture_id")

    pk = models.CompositePrimaryKey("season", *keys)
    player_id = models.IntegerField()
    fixture_id = models.IntegerField()


class PastSeasonRow(RecordRow):
    keys = ("player_id", "start_year")

    pk = models.CompositePrimaryKey("season", *keys)
    player_id = models.IntegerField()
    start_year = models.PositiveSmallIntegerField()
