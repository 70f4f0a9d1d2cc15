"""One writer of the season at a time, across every process and machine."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection

LOCK_ID = int.from_bytes(b"fpldata")


class Busy(Exception):
    """Another refresh is under way."""


@contextmanager
def refresh_lock(*, wait: bool) -> Iterator[None]:
    """The lock belongs to the connection that does the writing, so it ends with its process."""
    if wait:
        _call("pg_advisory_lock")
    elif not _call("pg_try_advisory_lock"):
        raise Busy
    try:
        yield
    finally:
        with suppress(Error):  # A connection that is lost has let go already.
            _call("pg_advisory_unlock")


def _call(function: str) -> object:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [LOCK_ID])
        return cursor.fetchone()[0]
