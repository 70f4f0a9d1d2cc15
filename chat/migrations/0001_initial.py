import uuid

import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.db.models.deletion
import django.db.models.functions.comparison
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import chat.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Conversation",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("title", models.CharField(max_length=80)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="conversations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-updated_at"],
            },
        ),
        migrations.CreateModel(
            name="AgentRun",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("key", models.CharField(max_length=200, verbose_name="idempotency key")),
                (
                    "turn_id",
                    models.UUIDField(
                        default=uuid.uuid4, help_text="Shared by a question and its retries."
                    ),
                ),
                ("question", models.TextField()),
                ("replaced", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("stopped", "Stopped"),
                            ("failed", "Failed"),
                            ("interrupted", "Interrupted"),
                        ],
                        default="queued",
                        max_length=12,
                    ),
                ),
                ("lease_until", models.DateTimeField()),
                ("stop_requested", models.BooleanField(default=False)),
                (
                    "answer",
                    models.TextField(
                        blank=True, help_text="The model's Markdown, and nothing of ours."
                    ),
                ),
                (
                    "notice",
                    models.TextField(
                        blank=True, help_text="Why the answer is missing or cut short."
                    ),
                ),
                (
                    "error",
                    models.TextField(
                        blank=True, help_text="The cause of a failure, for the operator."
                    ),
                ),
                (
                    "trace",
                    chat.fields.VerbatimJSONField(
                        default=list, help_text="Every tool call, with its result."
                    ),
                ),
                (
                    "figures",
                    models.JSONField(
                        blank=True, default=list, help_text="The answer's figures, checked."
                    ),
                ),
                (
                    "rating",
                    models.SmallIntegerField(
                        blank=True, choices=[(1, "Good"), (-1, "Bad")], null=True
                    ),
                ),
                (
                    "transcript",
                    chat.fields.VerbatimJSONField(
                        default=list, help_text="This turn's messages to the model."
                    ),
                ),
                (
                    "prefix",
                    models.CharField(
                        blank=True,
                        help_text="A digest of the model, prompt and tools.",
                        max_length=16,
                    ),
                ),
                (
                    "compacted",
                    models.BooleanField(
                        default=False,
                        help_text="The transcript opens with a digest of the turns before.",
                    ),
                ),
                ("model", models.CharField(blank=True, max_length=100)),
                ("model_calls", models.PositiveSmallIntegerField(default=0)),
                ("input_tokens", models.PositiveIntegerField(default=0)),
                ("output_tokens", models.PositiveIntegerField(default=0)),
                ("cache_read_tokens", models.PositiveIntegerField(default=0)),
                ("cache_write_tokens", models.PositiveIntegerField(default=0)),
                ("microdollars", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("first_card_ms", models.PositiveIntegerField(blank=True, null=True)),
                ("first_token_ms", models.PositiveIntegerField(blank=True, null=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="chat.conversation",
                    ),
                ),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["user", "-updated_at"], name="conversation_recent"),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=django.contrib.postgres.indexes.GinIndex(
                django.db.models.functions.comparison.Cast(
                    models.Func(
                        models.Func(
                            models.Func(
                                models.Func(
                                    models.Func(
                                        models.Func(
                                            models.Func(
                                                models.Func(
                                                    django.db.models.functions.text.Lower(
                                                        models.Func(
                                                            models.Func(
                                                                models.F("title"),
                                                                output_field=models.TextField(),
                                                                template="normalize(%(expressions)s, NFKD)",
                                                            ),
                                                            models.Value("øØłŁđĐðÐı"),
                                                            models.Value("oollddddi"),
                                                            function="translate",
                                                            output_field=models.TextField(),
                                                        )
                                                    ),
                                                    models.Value("[\\u0300-\\u036f'\\u2019]"),
                                                    models.Value(""),
                                                    models.Value("g"),
                                                    function="regexp_replace",
                                                    output_field=models.TextField(),
                                                ),
                                                models.Value("ß"),
                                                models.Value("ss"),
                                                models.Value("g"),
                                                function="regexp_replace",
                                                output_field=models.TextField(),
                                            ),
                                            models.Value("[æÆ]"),
                                            models.Value("ae"),
                                            models.Value("g"),
                                            function="regexp_replace",
                                            output_field=models.TextField(),
                                        ),
                                        models.Value("[œŒ]"),
                                        models.Value("oe"),
                                        models.Value("g"),
                                        function="regexp_replace",
                                        output_field=models.TextField(),
                                    ),
                                    models.Value("[þÞ]"),
                                    models.Value("th"),
                                    models.Value("g"),
                                    function="regexp_replace",
                                    output_field=models.TextField(),
                                ),
                                models.Value("[^a-z0-9\\u00c0-\\u1fff\\u3040-\\ud7ff]+"),
                                models.Value(" "),
                                models.Value("g"),
                                function="regexp_replace",
                                output_field=models.TextField(),
                            ),
                            function="btrim",
                            output_field=models.TextField(),
                        ),
                        models.Value("([^ ]{1,40})[^ ]*"),
                        django.db.models.functions.text.Concat(
                            django.db.models.functions.comparison.Cast(
                                models.F("user"), models.TextField()
                            ),
                            models.Value("_\\1"),
                            output_field=models.TextField(),
                        ),
                        models.Value("g"),
                        function="regexp_replace",
                        output_field=models.TextField(),
                    ),
                    django.contrib.postgres.search.SearchVectorField(),
                ),
                fastupdate=False,
                name="title_words",
            ),
        ),
        migrations.AddIndex(
            model_name="agentrun",
            index=models.Index(fields=["conversation", "created_at"], name="run_in_order"),
        ),
        migrations.AddIndex(
            model_name="agentrun",
            index=models.Index(fields=["-created_at"], name="run_recent"),
        ),
        migrations.AddIndex(
            model_name="agentrun",
            index=models.Index(
                condition=models.Q(("status__in", ["queued", "running"])),
                fields=["user"],
                name="run_live",
            ),
        ),
        migrations.AddIndex(
            model_name="agentrun",
            index=django.contrib.postgres.indexes.GinIndex(
                django.db.models.functions.comparison.Cast(
                    models.Func(
                        models.Func(
                            models.Func(
                                models.Func(
                                    models.Func(
                                        models.Func(
                                            models.Func(
                                                models.Func(
                                                    django.db.models.functions.text.Lower(
                                                        models.Func(
                                                            models.Func(
                                                                django.db.models.functions.text.Concat(
                                                                    "question",
                                                                    models.Value(" "),
                                                                    "answer",
                                                                    output_field=models.TextField(),
                                                                ),
                                                                output_field=models.TextField(),
                                                                template="normalize(%(expressions)s, NFKD)",
                                                            ),
                                                            models.Value("øØłŁđĐðÐı"),
                                                            models.Value("oollddddi"),
                                                            function="translate",
                                                            output_field=models.TextField(),
                                                        )
                                                    ),
                                                    models.Value("[\\u0300-\\u036f'\\u2019]"),
                                                    models.Value(""),
                                                    models.Value("g"),
                                                    function="regexp_replace",
                                                    output_field=models.TextField(),
                                                ),
                                                models.Value("ß"),
                                                models.Value("ss"),
                                                models.Value("g"),
                                                function="regexp_replace",
                                                output_field=models.TextField(),
                                            ),
                                            models.Value("[æÆ]"),
                                            models.Value("ae"),
                                            models.Value("g"),
                                            function="regexp_replace",
                                            output_field=models.TextField(),
                                        ),
                                        models.Value("[œŒ]"),
                                        models.Value("oe"),
                                        models.Value("g"),
                                        function="regexp_replace",
                                        output_field=models.TextField(),
                                    ),
                                    models.Value("[þÞ]"),
                                    models.Value("th"),
                                    models.Value("g"),
                                    function="regexp_replace",
                                    output_field=models.TextField(),
                                ),
                                models.Value("[^a-z0-9\\u00c0-\\u1fff\\u3040-\\ud7ff]+"),
                                models.Value(" "),
                                models.Value("g"),
                                function="regexp_replace",
                                output_field=models.TextField(),
                            ),
                            function="btrim",
                            output_field=models.TextField(),
                        ),
                        models.Value("([^ ]{1,40})[^ ]*"),
                        django.db.models.functions.text.Concat(
                            django.db.models.functions.comparison.Cast(
                                models.F("user"), models.TextField()
                            ),
                            models.Value("_\\1"),
                            output_field=models.TextField(),
                        ),
                        models.Value("g"),
                        function="regexp_replace",
                        output_field=models.TextField(),
                    ),
                    django.contrib.postgres.search.SearchVectorField(),
                ),
                condition=models.Q(("finished_at__isnull", False)),
                fastupdate=False,
                name="run_words",
            ),
        ),
        migrations.AddConstraint(
            model_name="agentrun",
            constraint=models.UniqueConstraint(
                fields=("user", "key"), name="one_run_per_user_and_key"
            ),
        ),
        migrations.AddConstraint(
            model_name="agentrun",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status__in", ["queued", "running"])),
                fields=("conversation",),
                name="one_live_run_per_conversation",
            ),
        ),
    ]
