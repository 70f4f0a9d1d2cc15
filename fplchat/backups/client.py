"""Running pg_dump, pg_restore and psql, in a version that suits the server and the file."""

import os
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from django.core.management import CommandError
from django.db import connection
from psycopg.conninfo import make_conninfo

from fplchat.local.database import connect
from fplchat.local.postgres import PACKAGE, package_for
from fplchat.local.programs import Package, programs_folder

ARCHIVE_SIGNATURE = b"PGDMP"
# The first pg_restore that reads each version of the format. The version follows the signature.
FIRST_READER = {(1, 12): 9, (1, 13): 9, (1, 14): 12, (1, 15): 16, (1, 16): 17}


@dataclass(frozen=True)
class PostgresClient:
    folder: Path

    @classmethod
    def for_dumping(cls) -> Self:
        """Of the server's own version, so that the same machine can read the file back."""
        return cls._from(package_for(_server_major()))

    @classmethod
    def for_reading(cls, file: Path) -> Self:
        if (version := archive_version(file)) is None:
            raise CommandError(f"{file} is not a backup of FPL Chat. Nothing was changed.")
        if version not in FIRST_READER:
            raise CommandError(
                f"{file} is from a later Postgres than this FPL Chat knows. Upgrade FPL Chat, or "
                "use that Postgres's own pg_restore. Nothing was changed."
            )
        oldest = max(FIRST_READER[version], _server_major())
        download = max(oldest, PACKAGE.download_major)
        return cls._from(replace(PACKAGE, majors=range(oldest, 100), download_major=download))

    @classmethod
    def _from(cls, package: Package) -> Self:
        programs = ("pg_dump", "pg_restore", "psql")
        return cls(programs_folder(replace(package, programs=programs, url_setting=""), run_as={}))

    def run(
        self, program: str, *arguments: str | Path, environment: dict[str, str] | None = None
    ) -> str:
        command = [self.folder / program, *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        if done.returncode:
            raise CommandError(f"{done.stderr.strip()}\nNothing was changed.")
        return done.stdout

    def run_on_database(self, program: str, *arguments: str | Path) -> None:
        given = connection.get_connection_params()
        # Any user of the machine can read a command line, but not an environment.
        password = {"PGPASSWORD": given.pop("password")} if "password" in given else {}
        options = {name: value for name, value in given.items() if isinstance(value, str | int)}
        address = make_conninfo("", **options)
        self.run(program, "--dbname", address, *arguments, environment=os.environ | password)


def archive_version(file: Path) -> tuple[int, ...] | None:
    """None for a file that is not in pg_dump's custom format."""
    try:
        with file.open("rb") as archive:
            is_archive = archive.read(len(ARCHIVE_SIGNATURE)) == ARCHIVE_SIGNATURE
            return tuple(archive.read(2)) if is_archive else None
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from error


def _server_major() -> int:
    with connect() as database:
        return database.info.server_version // 10_000
