"""The processes of `up`: each is restarted if it dies, and ends if `up` does."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from fplchat.local.locks import wait_until

GRACE_VARIABLE = "FPLCHAT_CHILD_GRACE_SECONDS"
FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 30
DYING_SECONDS = 5


@dataclass
class Child:
    name: str
    arguments: Sequence[str]
    environment: Mapping[str, str]
    grace_seconds: int = 3
    fds: Sequence[int] = ()
    stdout: int | None = None
    process: subprocess.Popen[bytes] | None = field(default=None, init=False)
    _due_at: float = field(default=0, init=False)
    _pause_seconds: float = field(default=0, init=False)

    def keep_running(self) -> int | None:
        """Start it when due. Returns its exit status if it has just been found dead."""
        if self.process is None:
            if time.monotonic() >= self._due_at:
                self._start()
            return None
        status = self.process.poll()
        if status is not None:
            self.kill()
            short_lived = time.monotonic() - self._due_at < LONGEST_PAUSE_SECONDS
            longer = min(2 * self._pause_seconds + FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS)
            self._pause_seconds = longer if short_lived else 0
            self._due_at = time.monotonic() + self._pause_seconds
        return status

    def is_failing(self) -> bool:
        """It has died soon after starting, twice or more in a row."""
        return self._pause_seconds > FIRST_PAUSE_SECONDS

    def is_running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def ask_to_stop(self) -> None:
        if self.process:
            self.process.terminate()

    def kill(self) -> None:
        """End it, with whatever it forked."""
        if self.process:
            with self.process, suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            # Until its forks have died they hold the servers' usage lock, and would keep them up.
            wait_until(partial(_is_group_gone, self.process.pid), DYING_SECONDS)
            self.process = None

    def _start(self) -> None:
        self._due_at = time.monotonic()
        # In a group of its own, Ctrl-C reaches only `up`, which stops things in order.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "fplchat", *self.arguments],
            env={**os.environ, **self.environment, GRACE_VARIABLE: str(self.grace_seconds)},
            stdin=subprocess.PIPE,
            stdout=self.stdout,
            pass_fds=self.fds,
            process_group=0,
        )


def _is_group_gone(group_id: int) -> bool:
    try:
        os.killpg(group_id, 0)
    except (ProcessLookupError, PermissionError):
        return True
    return False


def is_supervised() -> bool:
    return GRACE_VARIABLE in os.environ


def stop_with_supervisor() -> None:
    """However `up` ends, the kernel closes its end of our standard input."""

    def watch() -> None:
        os.read(0, 1)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(int(os.environ[GRACE_VARIABLE]))
        os.killpg(0, signal.SIGKILL)

    if is_supervised():
        threading.Thread(target=watch, name="supervisor", daemon=True).start()
