"""A server that outlives the command that started it, for as long as any command needs it."""

import os
import re
import shutil
import signal
import subprocess
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from fplchat.local.home import Home
from fplchat.local.locks import is_held, lock, wait_until
from fplchat.local.signals import orderly_exit

START_TIMEOUT_SECONDS = 120
STOP_TIMEOUT_SECONDS = 30
MIN_FREE_BYTES = 1024 * 1024
KEPT_LOG_LINES = 10_000


class Server(ABC):
    """Its processes hold its pid file's lock, so neither a zombie nor a reused pid looks alive."""

    name: str
    kept_log_line = re.compile("")  # Which lines of its log outlast a restart.

    def __init__(self, home: Home) -> None:
        self.home = home
        self.pid_file = home.private / f"{self.name.lower()}.pid"
        self.log_file = self.pid_file.with_suffix(".log")
        self._child: subprocess.Popen[bytes] | None = None

    @abstractmethod
    def launch(self) -> None:
        """Prepare the server's files and `spawn` it."""

    @abstractmethod
    def answers(self) -> bool: ...

    def is_running(self) -> bool:
        if self._child:
            self._child.poll()
        return is_held(self.pid_file)

    def ensure(self) -> None:
        """Return once it answers, starting it if need be."""
        if self.is_running() and self._comes_up():
            return
        if shutil.disk_usage(self.home.private).free < MIN_FREE_BYTES:
            raise CommandError(f"{self.name} cannot start: the disk of {self.home.path} is full.")
        self._trim_log()
        self.launch()
        if not self._comes_up():
            last_lines = "\n".join(self.log_file.read_text(errors="replace").splitlines()[-5:])
            raise CommandError(f"{self.name} did not start. From {self.log_file}:\n{last_lines}")

    def stop(self) -> None:
        for number in (signal.SIGINT, signal.SIGKILL):
            if self.is_running():
                with suppress(ProcessLookupError):
                    os.kill(int(self.pid_file.read_text()), number)
                wait_until(lambda: not self.is_running(), STOP_TIMEOUT_SECONDS)
        if self._child:
            self._child.wait()

    def spawn(self, command: list[str | Path], fds: Sequence[int] = (), **run_as: Any) -> None:
        # A server whose pid has not been written down could not be stopped.
        with (
            orderly_exit.deferred(),
            lock(self.pid_file) as pid_file,
            self.log_file.open("a") as log,
        ):
            # In a session of its own, Ctrl-C does not reach it while others still use it.
            self._child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
                pass_fds=[pid_file.fileno(), *fds],
                start_new_session=True,
                **run_as,
            )
            pid_file.truncate(0)
            pid_file.write(str(self._child.pid))

    def _trim_log(self) -> None:
        with self.log_file.open("a+", errors="replace") as log:
            log.seek(0)
            kept = deque(filter(self.kept_log_line.search, log), KEPT_LOG_LINES)
            log.truncate(0)
            log.writelines(kept)

    def _comes_up(self) -> bool:
        if not wait_until(lambda: self.answers() or not self.is_running(), START_TIMEOUT_SECONDS):
            raise CommandError(f"{self.name} is running but does not answer. See {self.log_file}.")
        return self.is_running()
