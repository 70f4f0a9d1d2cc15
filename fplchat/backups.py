"""Backups of the database, embedded or not, in pg_dump's own format."""

import os
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from django.core.management import CommandError
from django.db import connection
from psycopg.conninfo import make_conninfo

from accounts.models import User
from fplchat.local.database import connect, disconnect, migrate_if_needed
from fplchat.local.locks import wait_until
from fplchat.local.postgres import package_for
from fplchat.local.programs import programs_folder
from fpldata.store import forget_published

OTHER_CLIENTS = """
    SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()
    AND pid <> pg_backend_pid() AND backend_type = 'client backend'
"""


class Client:
    """Postgres's client programs, of the server's own major version."""

    def __init__(self) -> None:
        with connect() as database:
            major = database.info.server_version // 10_000
        given = connection.get_connection_params()
        # Any user of the machine can read a command line, but not an environment.
        self.environment = dict(os.environ)
        if "password" in given:
            self.environment["PGPASSWORD"] = given.pop("password")
        options = {name: value for name, value in given.items() if isinstance(value, str | int)}
        self.address = make_conninfo("", **options)
        package = replace(package_for(major), programs=("pg_dump", "pg_restore", "psql"))
        self.folder = programs_folder(package, run_as={})

    def run(self, program: str, *arguments: str | Path) -> None:
        command = [self.folder / program, *arguments]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        if done.returncode:
            raise CommandError(f"{done.stderr.strip()}\nNothing was changed.")


def back_up(file: Path) -> None:
    if file.exists() and not file.is_file():
        raise CommandError(f"{file} is not a file. Name the file to write.")
    client = Client()
    try:
        with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
            # An earlier backup of this name is replaced only by a whole one.
            draft = Path(scratch) / "draft"
            draft.touch(mode=0o600)
            client.run("pg_dump", "--format=custom", "--file", draft, "--dbname", client.address)
            draft.replace(file)
    except OSError as error:
        raise CommandError(f"Cannot write {file}: {error.strerror}.") from error


def restore(file: Path, *, replace_accounts: bool) -> None:
    client = Client()
    with tempfile.TemporaryDirectory() as scratch:
        script = Path(scratch) / "restore.sql"
        client.run("pg_restore", "--no-owner", "--no-acl", "--file", script, file.absolute())
        _require_our_tables(script, file)
        drop = _drop_every_table(replace_accounts=replace_accounts)
        client.run(
            *("psql", "--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1"),
            *("--dbname", client.address, "--command", drop, "--file", script),
        )
    forget_published()
    migrate_if_needed()


def _require_our_tables(script: Path, file: Path) -> None:
    wanted = f"COPY public.{User._meta.db_table} ".encode()
    with script.open("rb") as lines:
        if not any(line.startswith(wanted) for line in lines):
            raise CommandError(f"{file} is not a backup of FPL Chat. Nothing was changed.")


def _drop_every_table(*, replace_accounts: bool) -> str:
    """The statement that clears the way, if it is safe to."""
    tables = connection.introspection.table_names()
    has_accounts = User._meta.db_table in tables and User.objects.exists()
    disconnect()
    if has_accounts and not replace_accounts:
        raise CommandError("This database has accounts. To overwrite them, add --replace.")
    with connect() as database:
        if not wait_until(lambda: database.execute(OTHER_CLIENTS).fetchone() == (0,), 2):
            raise CommandError("The database is in use. Stop FPL Chat, then restore.")
    return "".join(f"DROP TABLE IF EXISTS {connection.ops.quote_name(t)} CASCADE;" for t in tables)
