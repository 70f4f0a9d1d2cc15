"""Restoring a backup, in one transaction, over our own tables and no others."""

import tempfile
from pathlib import Path

from django.core.management import CommandError
from django.db import connection

from accounts.models import User
from fplchat.backups.client import PostgresClient
from fplchat.backups.tables import our_tables
from fplchat.local.database import connect, disconnect, migrate_if_needed
from fplchat.local.locks import wait_until
from fpldata.store import forget_published

OTHER_CLIENTS = """
    SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()
    AND pid <> pg_backend_pid() AND backend_type = 'client backend'
"""
# pg_restore 17 and later always write this default, and earlier servers refuse the name.
NEWER_SETTING = b"SET transaction_timeout = 0;\n"


def restore(file: Path, *, replace_accounts: bool) -> None:
    client = PostgresClient.for_reading(file)
    with tempfile.TemporaryDirectory() as scratch:
        written, script = Path(scratch) / "written.sql", Path(scratch) / "restore.sql"
        client.run("pg_restore", "--no-owner", "--no-acl", "--file", written, file.absolute())
        _require_our_backup(written, file)
        with written.open("rb") as lines, script.open("wb") as portable:
            portable.writelines(line for line in lines if line != NEWER_SETTING)
        tables = _tables_to_replace(replace_accounts=replace_accounts)
        _require_no_other_client()
        # With no CASCADE, anything of another's that depends on our tables stops the restore.
        drop = f"DROP TABLE {', '.join(map(connection.ops.quote_name, tables))}" if tables else ";"
        client.run_on_database(
            *("psql", "--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1"),
            *("--command", drop, "--file", script),
        )
    forget_published()
    migrate_if_needed()


def _require_our_backup(script: Path, file: Path) -> None:
    with script.open("rb") as lines:
        if not any(line.startswith(b"COPY public.fpldata_") for line in lines):
            raise CommandError(f"{file} is not a backup of FPL Chat. Nothing was changed.")


def _tables_to_replace(*, replace_accounts: bool) -> list[str]:
    tables = connection.introspection.table_names()
    if foreign := sorted(set(tables) - our_tables()):
        raise CommandError(
            f"This database has tables that are not FPL Chat's, such as {', '.join(foreign[:3])}. "
            "Restore into an empty database. Nothing was changed."
        )
    if User._meta.db_table in tables and User.objects.exists() and not replace_accounts:
        raise CommandError("This database has accounts. To overwrite them, add --replace.")
    return tables


def _require_no_other_client() -> None:
    disconnect()
    with connect() as database:
        if not wait_until(lambda: database.execute(OTHER_CLIENTS).fetchone() == (0,), 2):
            raise CommandError("The database is in use. Stop FPL Chat, then restore.")
