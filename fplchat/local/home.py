"""The folder that holds an installation's data. Settings import this, so it starts nothing."""

import hashlib
import os
import re
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from django.core.exceptions import ImproperlyConfigured

IS_ROOT = os.geteuid() == 0
# A socket's path holds about 100 bytes, and Postgres and Celery split theirs at punctuation.
FIT_FOR_SOCKETS = re.compile(r"[\w./-]{1,70}", re.ASCII)


def is_demo() -> bool:
    return _demo_setting() in {"1", "true", "yes", "on", "live"}


def is_live_demo() -> bool:
    """The demo with a gameweek in play. It has its own data, as its clock is a day ahead."""
    return _demo_setting() == "live"


def _demo_setting() -> str:
    return os.environ.get("FPLCHAT_DEMO", "").strip().lower()


def has_external_database() -> bool:
    """The demo's fictional season must never reach a real database."""
    return bool(os.environ.get("DATABASE_URL", "").strip()) and not is_demo()


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def from_environment(cls) -> Self:
        shared = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
        path = Path(os.environ.get("FPLCHAT_HOME", "").strip() or shared / "fplchat")
        folder = "demo-live" if is_live_demo() else "demo" if is_demo() else ""
        return cls(path.expanduser().resolve() / folder)

    def postgres_major(self) -> int | None:
        """The version that made the embedded database, if there is one. This creates nothing."""
        try:
            return int((self.path / "private/postgres/data/PG_VERSION").read_text())
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return None

    @cached_property
    def private(self) -> Path:
        """Closed to other users, which is all that guards the servers' sockets and data."""
        folder = self.path / "private"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.chmod(0o700)
        except OSError as error:
            raise ImproperlyConfigured(
                f"Cannot keep data in {self.path}: {error.strerror}. "
                "Set FPLCHAT_HOME to a folder of your own."
            ) from error
        return folder

    @cached_property
    def socket_folder(self) -> Path:
        """The private folder, by a name that a socket's path can hold."""
        if FIT_FOR_SOCKETS.fullmatch(str(self.private)):
            return self.private
        link = Path("/tmp") / f"fplchat-{hashlib.sha256(bytes(self.private)).hexdigest()[:16]}"
        try:
            link.symlink_to(self.private)
        except FileExistsError:
            if link.lstat().st_uid != os.geteuid() or link.resolve() != self.private.resolve():
                raise ImproperlyConfigured(
                    f"{link} is in the way. Remove it, or set FPLCHAT_HOME to a shorter path."
                ) from None
        return link

    @property
    def database_url(self) -> str:
        return f"postgres://fplchat@/fplchat?host={self.socket_folder}/postgres"

    @property
    def redis_url(self) -> str:
        return f"unix://{self.socket_folder}/redis.sock"

    @contextmanager
    def publishing_url(self, url: str) -> Iterator[None]:
        """Meanwhile, every command that starts knows where the site is, and can link to it."""
        (path := self.private / "site_url").write_text(url)
        try:
            yield
        finally:
            path.unlink(missing_ok=True)

    def read_published_url(self) -> str:
        with suppress(OSError):
            return (self.path / "private/site_url").read_text()
        return ""

    def secret_key(self) -> str:
        """This installation's own secret, made on first use."""
        path = self.private / "secret_key"
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=self.private) as draft:
                print(secrets.token_urlsafe(50), file=draft, flush=True)
                # A link appears whole or not at all, so commands that start together agree.
                with suppress(FileExistsError):
                    path.hardlink_to(draft.name)
        return path.read_text().strip()
