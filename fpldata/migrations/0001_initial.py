import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import fpldata.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Refresh",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("running", "Running"), ("done", "Done"), ("failed", "Failed")],
                        default="running",
                    ),
                ),
                (
                    "started_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("progress", models.TextField(blank=True, help_text="Its latest step, in words.")),
                ("requests", models.PositiveIntegerField(default=0)),
                (
                    "gaps",
                    models.JSONField(
                        blank=True, default=list, help_text="What FPL did not have, in words."
                    ),
                ),
                ("error", models.TextField(blank=True)),
            ],
            options={
                "verbose_name_plural": "refreshes",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="SeasonRow",
            fields=[
                ("start_year", models.PositiveSmallIntegerField(primary_key=True, serialize=False)),
                ("version", models.PositiveBigIntegerField(unique=True)),
                ("fetched_at", models.DateTimeField()),
                (
                    "first_read_at",
                    models.DateTimeField(
                        default=fpldata.clock.game_now, help_text="By the game's clock."
                    ),
                ),
                ("record", models.JSONField()),
                ("page_marks", models.JSONField(default=dict)),
                ("forecast_mark", models.TextField(blank=True)),
            ],
            options={
                "verbose_name": "season",
                "ordering": ["-version"],
            },
        ),
        migrations.CreateModel(
            name="DeadlineForecast",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start_year", models.PositiveSmallIntegerField()),
                ("gameweek", models.PositiveSmallIntegerField()),
                ("made_at", models.DateTimeField(help_text="By the game's clock.")),
                ("points", models.JSONField(help_text="Ours and FPL's, by player id.")),
                (
                    "grade",
                    models.JSONField(
                        help_text="How both did, once the points are final.", null=True
                    ),
                ),
            ],
            options={
                "ordering": ["-start_year", "-gameweek"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("start_year", "gameweek"), name="one_forecast_a_week"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ProjectionRow",
            fields=[
                ("record", models.JSONField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "season",
                        "player_id",
                        "fixture_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("player_id", models.IntegerField()),
                ("fixture_id", models.IntegerField()),
                (
                    "season",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="fpldata.seasonrow",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="PlayerRow",
            fields=[
                ("record", models.JSONField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "season",
                        "id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("id", models.IntegerField()),
                (
                    "season",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="fpldata.seasonrow",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="PastSeasonRow",
            fields=[
                ("record", models.JSONField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "season",
                        "player_id",
                        "start_year",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("player_id", models.IntegerField()),
                ("start_year", models.PositiveSmallIntegerField()),
                (
                    "season",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="fpldata.seasonrow",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="MatchRow",
            fields=[
                ("record", models.JSONField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "season",
                        "player_id",
                        "fixture_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("player_id", models.IntegerField()),
                ("fixture_id", models.IntegerField()),
                (
                    "season",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="fpldata.seasonrow",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="GameweekRow",
            fields=[
                ("record", models.JSONField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "season",
                        "id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("id", models.IntegerField()),
                (
                    "season",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="fpldata.seasonrow",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="FixtureRow",
            fields=[
                ("record", models.JSONField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "season",
                        "id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("id", models.IntegerField()),
                (
                    "season",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="fpldata.seasonrow",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ClubRow",
            fields=[
                ("record", models.JSONField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "season",
                        "id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("id", models.IntegerField()),
                (
                    "season",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="fpldata.seasonrow",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(help_text="When we saw it, by the game's clock.")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("flag", "Flag"),
                            ("news", "News"),
                            ("price", "Price"),
                            ("club", "Club"),
                            ("new player", "New Player"),
                            ("set pieces", "Set Pieces"),
                            ("fixture", "Fixture"),
                            ("deadline", "Deadline"),
                        ]
                    ),
                ),
                ("player_id", models.IntegerField(blank=True, null=True)),
                ("fixture_id", models.IntegerField(blank=True, null=True)),
                ("gameweek", models.IntegerField(blank=True, null=True)),
                ("before", models.JSONField()),
                ("after", models.JSONField()),
                (
                    "season",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="fpldata.seasonrow",
                    ),
                ),
            ],
            options={
                "ordering": ["at", "id"],
                "indexes": [models.Index(fields=["season", "at"], name="changes_in_order")],
            },
        ),
    ]
