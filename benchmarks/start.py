"""How long `fplchat up` takes to start again, and what its web process weighs."""

import signal
import subprocess
import sys
import tempfile
import time
from statistics import median

import httpx

from benchmarks.product import print_table
from tests.fakes.claude import Claude, Script
from tests.load.site import ENTRY_ID, NO_LIMITS, replay
from tests.local.processes import Running, embedded_in, run

STARTS = 3
ROUNDS = 20
QUESTIONS = (
    f"My team is {ENTRY_ID}",
    "Compare Haaland and Saka",
    "Who should I captain?",
    "/team_briefing Tottenham",
    "/top",
    "/table",
)
MCP_PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
# What any Django site with this model, socket server and MCP must load.
LIBRARIES = """
import anthropic, celery.app.base, daphne.server, django.core.asgi, mcp.server, numpy, psycopg
import psutil
print(psutil.Process().memory_info().rss)
"""


def start_and_stop(environment: dict[str, str]) -> tuple[float, float]:
    started = time.perf_counter()
    with Running("up", "--port=0", **environment) as up:
        up.ready_at()
        ready = time.perf_counter()
        up.process.send_signal(signal.SIGINT)
    return ready - started, time.perf_counter() - ready


def weigh(environment: dict[str, str]) -> tuple[float, float, float]:
    """Megabytes when ready, after use, and once MCP is loaded too."""
    token = run("create_token", "manager@example.com", **environment).stdout.split()[-1]
    with Running("up", "--port=0", **environment) as up:
        url, web = up.ready_at(), up.child("serve")
        fresh = web.memory_info().rss
        with httpx.Client(headers={"Authorization": f"Bearer {token}"}, timeout=60) as client:
            for question in QUESTIONS * ROUNDS:
                client.post(f"{url}/api/chat", json={"question": question}).raise_for_status()
                client.get(f"{url}/accounts/login/").raise_for_status()
            used = web.memory_info().rss
            client.post(f"{url}/mcp", json=MCP_PING, headers={"Accept": "*/*"}).raise_for_status()
        return fresh / 1e6, used / 1e6, web.memory_info().rss / 1e6


def libraries_alone() -> tuple[float, float]:
    started = time.perf_counter()
    resident = subprocess.check_output([sys.executable, "-c", LIBRARIES])
    return time.perf_counter() - started, int(resident) / 1e6


def main() -> None:
    claude = Claude()
    claude.otherwise = lambda request: Script("**Haaland**, on form.")
    with tempfile.TemporaryDirectory() as home, replay() as fpl:
        model = {"ANTHROPIC_API_KEY": "scripted", "ANTHROPIC_BASE_URL": claude.url}
        environment = embedded_in(home) | fpl | model | NO_LIMITS
        first, _ = start_and_stop(environment)
        run("refresh_fpl", **environment).check_returncode()
        starts, stops = zip(*(start_and_stop(environment) for _ in range(STARTS)), strict=True)
        fresh, used, with_mcp = weigh(environment)
    claude.close()
    seconds, megabytes = libraries_alone()
    time_floor, floor = (
        f"{f}: importing the libraries" for f in (f"{seconds:.1f} s", f"{megabytes:.0f} MB")
    )
    asked = len(QUESTIONS) * ROUNDS
    print_table(
        ["Measure", "Target", "Measured", "Baseline"],
        [
            ("First start, until /ready", "", f"{first:.1f} s", ""),
            (
                f"Later starts, median of {STARTS}",
                "under 10 s",
                f"{median(starts):.1f} s",
                time_floor,
            ),
            ("Ctrl-C, until all has stopped", "", f"{median(stops):.1f} s", ""),
            ("Web process, when ready", "under 300 MB", f"{fresh:.0f} MB", floor),
            (f"Web process, after {asked} questions", "under 300 MB", f"{used:.0f} MB", floor),
            ("Web process, after MCP too", "under 300 MB", f"{with_mcp:.0f} MB", floor),
        ],
    )


if __name__ == "__main__":
    main()
