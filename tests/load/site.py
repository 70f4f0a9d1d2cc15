"""The whole product as its users run it, for a program to call: `fplchat up` on a recording."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tests.local.processes import Running, embedded_in, run
from tests.needs import SHARED

REPLAY = SHARED / "tools/fpl_replay.py"
RECORDING = "2025-26-gw32-double-and-blank-ahead"
ENTRY_ID = 1001
# A benchmark asks faster than any user may.
NO_LIMITS = {
    f"FPLCHAT_{name}": "1000000"
    for name in (
        "QUESTIONS_PER_MINUTE",
        "TOOL_CALLS_PER_MINUTE",
        "PLANS_PER_MINUTE",
        "USER_DAILY_DOLLARS",
        "SITE_DAILY_DOLLARS",
    )
}


@contextmanager
def replay(latency_ms: int = 0, recording: str = RECORDING) -> Iterator[dict[str, str]]:
    """The replay server, as the settings that point at it."""
    command = [sys.executable, REPLAY, recording, "--port=0", f"--latency-ms={latency_ms}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            _, *settings = server.stdout.readline().split()
            yield dict(setting.split("=", 1) for setting in settings)
        finally:
            server.terminate()


@dataclass(frozen=True)
class Site:
    url: str
    environment: dict[str, str]
    up: Running

    def fplchat(self, *arguments: str) -> str:
        """A command's last line."""
        done = run(*arguments, **self.environment)
        done.check_returncode()
        return done.stdout.splitlines()[-1]

    def token(self, email: str = "manager@example.com") -> str:
        return self.fplchat("create_token", email)


@contextmanager
def site(**settings: str) -> Iterator[Site]:
    """Ready, with history and forecasts loaded. It has no model unless the settings name one."""
    with tempfile.TemporaryDirectory() as home, replay() as fpl:
        environment = {"DJANGO_SETTINGS_MODULE": "fplchat.settings", "ANTHROPIC_API_KEY": ""}
        environment["FPLCHAT_NTFY_URL"] = fpl["FPL_API_BASE"]  # Never the public server.
        environment |= embedded_in(home) | fpl | NO_LIMITS | {"LOG_LEVEL": "WARNING"} | settings
        with Running("up", "--port", 0, **environment) as up:
            running = Site(up.ready_at(), environment, up)
            running.fplchat("refresh_fpl")
            yield running
