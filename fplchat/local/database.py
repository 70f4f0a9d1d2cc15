"""Getting the database ready for a command."""

import fcntl
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

import psycopg
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from redis import RedisError

from fplchat.local.children import is_supervised
from fplchat.local.embedded import EmbeddedServers
from fplchat.local.home import Home
from fplchat.local.locks import lock
from fpldata.connections import sync_redis
from fpldata.outages import SERVER_TIMEOUT_SECONDS, TimedConnection

MIGRATION_LOCK = int.from_bytes(b"migrate")


@contextmanager
def running_servers() -> Iterator[EmbeddedServers]:
    with EmbeddedServers.from_settings() as embedded:
        try:
            yield embedded
        finally:
            disconnect()


def hold_back_children(mode: int = fcntl.LOCK_EX) -> TextIO:
    """`up` holds this lock as it migrates, so that its children can import in the meantime."""
    return lock(Home(settings.FPLCHAT_HOME).private / "migrating.lock", mode)


def migrate_if_needed() -> None:
    if is_supervised():  # `up` migrates, and we wait until it has.
        hold_back_children(fcntl.LOCK_SH).close()
        return
    with connect() as turn:
        # Processes that start together, on any machine, take turns.
        turn.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            print("Setting up the database…", file=sys.stderr)
            call_command("migrate", interactive=False, verbosity=0)
    disconnect()


def limit_query_time() -> None:
    """For a web process, which must answer promptly. A refresh or a migration may take minutes."""
    disconnect()
    pool = connection.settings_dict["OPTIONS"]["pool"]
    pool.update(connection_class=TimedConnection, timeout=SERVER_TIMEOUT_SECONDS)


def connect() -> psycopg.Connection[Any]:
    """Outside the pool, which would hide the reason for a failure behind a timeout."""
    try:
        return psycopg.connect(**connection.get_connection_params(), autocommit=True)
    except psycopg.Error as error:
        raise CommandError(f"Cannot reach Postgres. Check DATABASE_URL.\n{error}") from error


def require_redis() -> None:
    try:
        sync_redis().ping()
    except RedisError as error:
        raise CommandError(f"Cannot reach Redis. Check REDIS_URL.\n{error}") from error


def disconnect() -> None:
    """The pool's threads must not outlive the server, nor be there when a worker forks."""
    connection.close()
    connection.close_pool()  # type: ignore[attr-defined]
