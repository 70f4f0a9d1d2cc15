"""Which of a database's tables are FPL Chat's."""

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

MIGRATIONS_TABLE = MigrationRecorder.Migration._meta.db_table


def our_tables() -> set[str]:
    """Those that our applied migrations made, so those of an earlier release too."""
    loader = MigrationLoader(connection)
    applied = [key for key in loader.applied_migrations if key in loader.graph.nodes]
    # Any Django project has sessions and permissions, and may have an app named `accounts`.
    if not any(app == "fpldata" for app, _ in applied):
        return set()
    models = loader.project_state(applied).apps.get_models(include_auto_created=True)
    return {MIGRATIONS_TABLE, *(model._meta.db_table for model in models)}
