"""How long `fplchat up` takes, on a new site and again, and what its web process weighs."""

import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from statistics import median

import httpx

from benchmarks.product import print_table
from tests.fakes.claude import Claude, Script
from tests.load.site import ENTRY_ID, NO_LIMITS, replay
from tests.local.processes import Running, embedded_in, run

LATENCY_MS = 100
STARTS = 3
ROUNDS = 10
QUESTIONS = (
    "Compare Haaland and Saka",
    "Who should I captain?",
    "Plan my transfers",
    "/team_briefing Tottenham",
    "/top",
    "/table",
    "/chances",
    "/deadline",
)
MCP_PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
# What any Django site with this model, socket server and MCP must load.
LIBRARIES = """
import anthropic, celery.app.base, daphne.server, django.core.asgi, mcp.server, numpy, psycopg
import psutil
print(psutil.Process().memory_info().rss)
"""
Row = tuple[str, str, str, str]


def sign_in(url: str, environment: dict[str, str]) -> httpx.Client:
    token = run("create_token", "manager@example.com", **environment).stdout.split()[-1]
    return httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=120)


def call(client: httpx.Client, tool: str, **arguments: object) -> None:
    reply = client.post(f"/api/tools/{tool}", json=arguments)
    if not reply.is_success:
        sys.exit(f"{tool} was refused: {reply.text}")


def install(environment: dict[str, str]) -> Iterator[Row]:
    """Each tool is called once, as soon as the site answers, and may not be refused."""
    started = time.perf_counter()

    def row(what: str, target: str = "") -> Row:
        return f"A new site, until {what}", target, f"{time.perf_counter() - started:.1f} s", ""

    with Running("up", "--port=0", **environment) as up:
        url = up.says(r"http://127\.0\.0\.1:\d+")[0]
        yield row("its page opens")
        with sign_in(url, environment) as client:
            call(client, "link_team", team=str(ENTRY_ID))
            call(client, "rank_captains")
            yield row("a captain")
            call(client, "plan_transfers")
            yield row("a captain and a plan", "15 s")
        up.says("FPL data: up to date")
        yield row("all history is in")
        run("refresh_fpl", **environment).check_returncode()


def start_and_stop(environment: dict[str, str]) -> tuple[float, float]:
    started = time.perf_counter()
    with Running("up", "--port=0", **environment) as up:
        up.ready_at()
        ready = time.perf_counter()
        up.process.send_signal(signal.SIGINT)
    return ready - started, time.perf_counter() - ready


def weigh(environment: dict[str, str]) -> tuple[float, float, float]:
    """Megabytes when ready, after use, and once MCP is loaded too."""
    with Running("up", "--port=0", **environment) as up:
        url, web = up.ready_at(), up.child("serve")
        fresh = web.memory_info().rss
        with sign_in(url, environment) as client:
            for question in QUESTIONS * ROUNDS:
                client.post("/api/chat", json={"question": question}).raise_for_status()
                client.get("/accounts/login/").raise_for_status()
            used = web.memory_info().rss
            client.post("/mcp", json=MCP_PING, headers={"Accept": "*/*"}).raise_for_status()
        return fresh / 1e6, used / 1e6, web.memory_info().rss / 1e6


def libraries_alone() -> tuple[float, float]:
    started = time.perf_counter()
    resident = subprocess.check_output([sys.executable, "-c", LIBRARIES])
    return time.perf_counter() - started, int(resident) / 1e6


def main() -> None:
    claude = Claude()
    claude.otherwise = lambda request: Script("**Haaland**, on form.")
    with tempfile.TemporaryDirectory() as home, replay(LATENCY_MS) as fpl:
        model = {"ANTHROPIC_API_KEY": "scripted", "ANTHROPIC_BASE_URL": claude.url}
        alerts = {"FPLCHAT_NTFY_URL": fpl["FPL_API_BASE"]}  # Never the public server.
        environment = embedded_in(home) | fpl | model | alerts | NO_LIMITS
        installing = list(install(environment))
        starts, stops = zip(*(start_and_stop(environment) for _ in range(STARTS)), strict=True)
        no_model, _ = start_and_stop(environment | {"ANTHROPIC_API_KEY": ""})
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
            *installing,
            (f"Later starts, median of {STARTS}", "4 s", f"{median(starts):.1f} s", time_floor),
            ("A later start with no model", "4 s", f"{no_model:.1f} s", ""),
            ("Ctrl-C, until all has stopped", "", f"{median(stops):.1f} s", ""),
            ("Web process, when ready", "300 MB", f"{fresh:.0f} MB", floor),
            (f"Web process, after {asked} questions", "300 MB", f"{used:.0f} MB", floor),
            ("Web process, after MCP too", "300 MB", f"{with_mcp:.0f} MB", floor),
        ],
    )


if __name__ == "__main__":
    main()
