"""How long a refresh takes, and what loading its result costs a web process.

It runs `fplchat refresh_fpl` against the replay server, on a throwaway Postgres and Redis.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from statistics import median

import httpx

from benchmarks.product import in_this_process, print_table
from tests.load.site import replay

LATENCY_MS = 25
LOADS = 7


def main() -> None:
    with tempfile.TemporaryDirectory() as home, in_this_process(home):
        rows = [*refreshes(0), *refreshes(LATENCY_MS), asyncio.run(loading())]
    print_table(["Measure", "Target", "Measured", "Baseline"], rows)


def refreshes(latency_ms: int) -> Iterator[tuple[str, ...]]:
    from fpldata.models import SeasonRow
    from fpldata.store import forget_published

    SeasonRow.objects.all().delete()
    forget_published()
    with replay(latency_ms) as settings:
        first, again = refresh_fpl(settings), refresh_fpl(settings)
        plain = f"{fetch_in_turn(settings['FPL_API_BASE'])}: every page in turn, storing nothing"
    at = f"replies after {latency_ms} ms"
    yield f"Complete refresh, {at}", "under 30 s", first["done"], plain
    yield f"Until the first forecast, {at}", "seconds", first["usable"], "the same"
    yield f"A later refresh, {at}", "only what can have changed", again["done"], "the same"


def refresh_fpl(settings: dict[str, str]) -> dict[str, str]:
    """Timed from the start of its process, forecast included."""
    from fpldata.store import latest_refresh

    command = [sys.executable, "-m", "fplchat", "refresh_fpl"]
    started, found = time.perf_counter(), {}
    with subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.PIPE) as process:
        for line in process.stdout:
            if line.startswith(b"Reading players' histories") and not found:
                found["usable"] = f"{time.perf_counter() - started:.1f} s"
    if process.returncode:
        sys.exit("The refresh failed.")
    seconds = time.perf_counter() - started
    return found | {"done": f"{seconds:.1f} s, {latest_refresh().requests} requests"}


def fetch_in_turn(base: str) -> str:
    """What the usual importer does before it writes a row."""
    started = time.perf_counter()
    with httpx.Client(base_url=f"{base}/") as client:
        players = client.get("bootstrap-static/").json()["elements"]
        for path in ["fixtures/", *(f"element-summary/{player['id']}/" for player in players)]:
            client.get(path).json()
    return f"{time.perf_counter() - started:.1f} s, {len(players) + 2} requests"


async def loading() -> tuple[str, ...]:
    from msgspec.structs import replace

    from fpldata.forecast.expected import ForecastTables
    from fpldata.names.index import NameIndex
    from fpldata.snapshot import Snapshot
    from fpldata.store import current_snapshot
    from fpldata.store.current import CHECK_EVERY_SECONDS
    from fpldata.store.published import publish, published_season

    def use(snapshot: Snapshot) -> Snapshot:
        snapshot.derived(NameIndex)
        snapshot.derived(ForecastTables)
        return snapshot

    async def ours() -> None:
        while use(await current_snapshot()).version < season.version:  # noqa: ASYNC110
            await asyncio.sleep(0.01)

    async def on_the_loop() -> None:
        use(Snapshot(published_season()))

    season, pauses = use(await current_snapshot()).season, []
    for _ in range(LOADS):
        publish(season := replace(season, version=season.version + 1))
        await asyncio.sleep(CHECK_EVERY_SECONDS)
        pauses.append((await longest_pause_ms(ours), await longest_pause_ms(on_the_loop)))
    measured, baseline = (f"{median(each):.0f} ms" for each in zip(*pauses, strict=True))
    what = f"Longest pause of the event loop while a version loads, median of {LOADS}"
    return what, "under 40 ms, a stream's frame", measured, f"{baseline}: loading on the loop"


async def longest_pause_ms(work: Callable[[], Awaitable[None]]) -> float:
    task, longest = asyncio.ensure_future(work()), 0.0
    while not task.done():
        before = time.perf_counter()
        await asyncio.sleep(0.001)
        longest = max(longest, time.perf_counter() - before)
    await task
    return longest * 1000


if __name__ == "__main__":
    main()
