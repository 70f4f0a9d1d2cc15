"""A server that outlives the command that started it, for as long as any command needs it."""

import os
import signal
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from fplchat.local.home import Home
from fplchat.local.locks import is_held, lock, wait_until

START_SECONDS = 120
STOP_SECONDS = 30


class Server(ABC):
    """Its processes hold its pid file's lock, so neither a zombie nor a reused pid looks alive."""

    name: str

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
        self.launch()
        if not self._comes_up():
            last_words = "\n".join(self.log_file.read_text(errors="replace").splitlines()[-5:])
            raise CommandError(f"{self.name} did not start. From {self.log_file}:\n{last_words}")

    def stop(self) -> None:
        for number in (signal.SIGINT, signal.SIGKILL):
            if self.is_running():
                with suppress(ProcessLookupError):
                    os.kill(int(self.pid_file.read_text()), number)
                wait_until(lambda: not self.is_running(), STOP_SECONDS)
        if self._child:
            self._child.wait()

    def spawn(self, command: list[str | Path], fds: Sequence[int] = (), **run_as: Any) -> None:
        with lock(self.pid_file) as pid_file, self.log_file.open("w") as log:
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

    def _comes_up(self) -> bool:
        if not wait_until(lambda: self.answers() or not self.is_running(), START_SECONDS):
            raise CommandError(f"{self.name} is running but does not answer. See {self.log_file}.")
        return self.is_running()
