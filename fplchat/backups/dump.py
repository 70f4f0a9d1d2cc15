"""Writing a backup. An earlier one is replaced only by a whole one, of the same site."""

import re
import tempfile
from datetime import datetime
from pathlib import Path

from django.core.management import CommandError

from fplchat.backups.client import PostgresClient, archive_version
from fplchat.backups.tables import MIGRATIONS_TABLE, our_tables

APPLIED_AT = re.compile(r"\t(\d{4}-\d\d-\d\d .+)$", re.MULTILINE)


def back_up(file: Path) -> None:
    if file.exists() and not file.is_file():
        raise CommandError(f"{file} is not a file. Name the file to write.")
    client = PostgresClient.for_dumping()
    if not our_tables():
        raise CommandError(
            "This database holds no FPL Chat site. Check FPLCHAT_HOME and DATABASE_URL. "
            "Nothing was changed."
        )
    try:
        with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
            draft = Path(scratch) / "draft"
            draft.touch(mode=0o600)
            client.run_on_database("pg_dump", "--format=custom", "--file", draft)
            _require_same_site(draft, file)
            draft.replace(file)
    except OSError as error:
        raise CommandError(f"Cannot write {file}: {error.strerror}.") from error


def _require_same_site(draft: Path, file: Path) -> None:
    earlier = file.exists() and archive_version(file) and _site_created_at(file)
    if earlier and earlier != _site_created_at(draft):
        raise CommandError(
            f"{file} is the backup of another site. Check FPLCHAT_HOME and DATABASE_URL, or name "
            "another file. Nothing was changed."
        )


def _site_created_at(file: Path) -> datetime | None:
    """The time of its first migration tells one site from another, and survives a restore."""
    client = PostgresClient.for_reading(file)
    try:
        rows = client.run("pg_restore", "-a", "-t", MIGRATIONS_TABLE, "-f", "-", file.absolute())
    except CommandError:  # A damaged backup is better replaced.
        return None
    return min(map(datetime.fromisoformat, APPLIED_AT.findall(rows)), default=None)
