"""The embedded Postgres, reached only through a socket in the home's private folder."""

import os
import pwd
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import CommandError

from fplchat.local.home import IS_ROOT
from fplchat.local.programs import Package, major_version, programs_folder
from fplchat.local.server import Server

PACKAGE = Package(
    "postgresql",
    ("postgres", "initdb"),
    majors=range(14, 100),
    download_major=18,
    url_setting="DATABASE_URL",
)
LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
# A failed statement, its error and the error's detail can each quote a user's text. What is left
# is the server's own life: starts, stops, checkpoints and crashes. docker-compose.yml has the same.
LOG_OPTIONS = [
    "--log_min_messages=log",
    "--log_min_error_statement=panic",
    "--log_error_verbosity=terse",
]


def package_for(major: int) -> Package:
    return replace(PACKAGE, majors=range(major, major + 1), download_major=major)


class EmbeddedPostgres(Server):
    name = "Postgres"
    # No setting stops Postgres from logging the statement that was running at a PANIC.
    kept_log_line = re.compile(r"^[\d-]+ [\d:.]+ \S+ \[\d+\] (LOG|FATAL|PANIC): ")

    @property
    def folder(self) -> Path:
        return self.home.private / "postgres"

    def launch(self) -> None:
        run_as = {"env": {"LC_ALL": LOCALE}, **_account()}
        # A data folder opens only under the major version that made it.
        made_by, wanted = self.home.postgres_major(), settings.POSTGRES_VERSION
        if made_by and wanted and made_by != wanted:
            raise CommandError(
                f"The database in {self.home.path} is of Postgres {made_by}. To move to {wanted}, "
                "back it up without FPLCHAT_POSTGRES_VERSION, and restore into a new FPLCHAT_HOME."
            )
        package = package_for(major) if (major := made_by or wanted) else PACKAGE
        programs = programs_folder(package, run_as)
        with self._handed_over(run_as) as (folder, fds):
            if made_by is None:
                found = major_version(programs / "postgres", run_as)
                where = f"in {self.home.path}, on Postgres {found}"
                print(f"Making a new site {where}.", file=sys.stderr)
                self._create(programs, folder, pass_fds=fds, **run_as)
            # Left by a hard kill. Postgres would take a zombie or a reused pid for their owner.
            for stale in ("data/postmaster.pid", ".s.PGSQL.5432.lock"):
                (self.folder / stale).unlink(missing_ok=True)
            options = ["-D", f"{folder}/data", "-k", folder, "-h", "", "-p", "5432"]
            self.spawn([programs / "postgres", *options, *LOG_OPTIONS], fds, **run_as)

    def answers(self) -> bool:
        try:
            psycopg.connect(self.home.database_url, connect_timeout=5).close()
        except psycopg.OperationalError:
            return False
        return True

    @contextmanager
    def _handed_over(self, run_as: dict[str, Any]) -> Iterator[tuple[str, list[int]]]:
        """The folder as the server will name it, and the descriptors that the name needs."""
        self.folder.mkdir(mode=0o700, exist_ok=True)
        if not IS_ROOT:
            yield str(self.home.socket_folder / "postgres"), []
            return
        if self.folder.stat().st_uid != run_as["user"]:
            for path in (*self.folder.rglob("*"), self.folder):
                os.lchown(path, run_as["user"], run_as["group"])
        # The server's account cannot walk through root's folders, so it is given this one open.
        fd = os.open(self.folder, os.O_RDONLY)
        try:
            yield f"/proc/self/fd/{fd}", [fd]
        finally:
            os.close(fd)

    def _create(self, programs: Path, folder: str, **options: Any) -> None:
        """Build the cluster aside, so that an interrupted first start leaves no half of one."""
        shutil.rmtree(self.folder / "draft", ignore_errors=True)
        draft = f"{folder}/draft"
        initdb = ["-D", draft, "-U", "fplchat", "-A", "trust", "-E", "UTF8"]
        _run([programs / "initdb", *initdb], **options)
        single_user = ["--single", "-D", draft, "postgres"]
        _run([programs / "postgres", *single_user], input="CREATE DATABASE fplchat\n", **options)
        (self.folder / "draft").rename(self.folder / "data")


def _run(command: Sequence[str | Path], **options: Any) -> None:
    done = subprocess.run(command, capture_output=True, text=True, cwd="/", **options)
    if done.returncode:
        raise CommandError(f"Could not create the database:\n{done.stderr.strip()}")


def _account() -> dict[str, Any]:
    """Postgres refuses to run as root."""
    if not IS_ROOT:
        return {}
    try:
        account = pwd.getpwnam("postgres")
    except KeyError:
        account = pwd.getpwnam("nobody")
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
