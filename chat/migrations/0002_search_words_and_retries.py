import uuid
from collections.abc import Callable
from itertools import islice
from typing import Any

import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.db.models.functions.comparison
import django.db.models.functions.text
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models

import chat.search_index
from chat.search_index import find_card_texts, index_words

BATCH_SIZE = 200


def index_stored_chats(apps: Apps, schema_editor: object) -> None:
    def fill(model_name: str, fields: list[str], read_texts: Callable[[Any], list[str]]) -> None:
        model = apps.get_model("chat", model_name)
        rows = model.objects.order_by().only(*fields).iterator(BATCH_SIZE)
        while batch := list(islice(rows, BATCH_SIZE)):
            for row in batch:
                row.words = index_words(read_texts(row))
            model.objects.bulk_update(batch, ["words"])

    fill("Conversation", ["title"], lambda chat: [chat.title])
    fill(
        "AgentRun",
        ["question", "answer", "trace"],
        lambda run: [run.question, run.answer, *find_card_texts(run.trace)],
    )


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="agentrun",
            name="run_words",
        ),
        migrations.RemoveIndex(
            model_name="conversation",
            name="title_words",
        ),
        migrations.AddField(
            model_name="agentrun",
            name="keeps_earlier",
            field=models.BooleanField(
                default=False,
                help_text="A retry, under way or failed, of an answer that still stands.",
            ),
        ),
        migrations.AddField(
            model_name="agentrun",
            name="replaces",
            field=models.UUIDField(blank=True, help_text="The run it edits or retries.", null=True),
        ),
        migrations.AddField(
            model_name="agentrun",
            name="words",
            field=chat.search_index.SearchWordsField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="conversation",
            name="words",
            field=chat.search_index.SearchWordsField(default="", editable=False),
        ),
        migrations.AlterField(
            model_name="agentrun",
            name="turn_id",
            field=models.UUIDField(default=uuid.uuid4, help_text="Marks what the run wrote."),
        ),
        migrations.RunPython(index_stored_chats, migrations.RunPython.noop),
        migrations.AddIndex(
            model_name="agentrun",
            index=django.contrib.postgres.indexes.GinIndex(
                django.db.models.functions.comparison.Cast(
                    models.Func(
                        models.F("words"),
                        models.Value("[^ ]+"),
                        django.db.models.functions.text.Concat(
                            django.db.models.functions.comparison.Cast(
                                models.F("user"), models.TextField()
                            ),
                            models.Value("_\\&"),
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
        migrations.AddIndex(
            model_name="conversation",
            index=django.contrib.postgres.indexes.GinIndex(
                django.db.models.functions.comparison.Cast(
                    models.Func(
                        models.F("words"),
                        models.Value("[^ ]+"),
                        django.db.models.functions.text.Concat(
                            django.db.models.functions.comparison.Cast(
                                models.F("user"), models.TextField()
                            ),
                            models.Value("_\\&"),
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
    ]
