"""The recording's 18 real squads through the tool: HTTP, the queue, every solve and the rules."""

import statistics
import time
from contextlib import suppress

import httpx
import psutil

from benchmarks.product import print_table
from tests.load.site import ENTRY_ID, site

ENTRY_IDS = range(ENTRY_ID, ENTRY_ID + 18)
# The tool, its arguments, the squads, and the target in seconds.
REQUESTS = {
    "The default plan, with all chips": ("plan_transfers", {}, ENTRY_IDS, "1; worst 3"),
    "The same again, cached": ("plan_transfers", {}, ENTRY_IDS, ""),
    "To the season's end (6 gameweeks)": ("plan_transfers", {"horizon": 8}, ENTRY_IDS, ""),
    "Wildcard draft": ("draft_squad", {}, ENTRY_IDS, ""),
    "How sure? (4 squads)": ("plan_transfers", {"how_sure": True}, ENTRY_IDS[::5], "5"),
}
PRESOLVE_SECONDS = 30


def main() -> None:
    with site() as running:
        headers = {"Authorization": f"Bearer {running.token()}"}
        with httpx.Client(base_url=running.url, headers=headers, timeout=60) as client:
            for entry_id in ENTRY_IDS:  # Reading a squad from FPL is not the planner's time.
                call(client, "get_squad", entry=entry_id)
            rows = [measure(client, running.up.process, name) for name in REQUESTS]
            waited = time_presolve(client)
    header = ["Request", "Target s", "Median s", "Slowest s", "Median CPU s", "Most CPU s"]
    print_table(header, rows)
    print(f"\nA recent user's move was solved, unasked, after {waited:.1f} s.")


def measure(client: httpx.Client, product: psutil.Process, name: str) -> list[str]:
    tool, arguments, entry_ids, target = REQUESTS[name]
    seconds, cpu_seconds = [], []
    for entry_id in entry_ids:
        cpu_before, started = count_cpu_seconds(product), time.perf_counter()
        call(client, tool, entry=entry_id, **arguments)
        seconds.append(time.perf_counter() - started)
        cpu_seconds.append(count_cpu_seconds(product) - cpu_before)
    figures = (pick(each) for each in (seconds, cpu_seconds) for pick in (statistics.median, max))
    return [name, target, *(f"{figure:.3f}" for figure in figures)]


def count_cpu_seconds(product: psutil.Process) -> float:
    """Of the web process, the workers, Postgres and Redis together."""
    total = 0.0
    for process in product.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def time_presolve(client: httpx.Client) -> float:
    """A correction makes the plan a new problem, as a refresh does. The card may not solve it."""
    call(client, "link_team", team=ENTRY_ID)
    call(client, "correct_squad", bank=1.3)
    started = time.perf_counter()
    while "move" not in call(client, "get_deadline_card", wait_for_plan=False):
        if time.perf_counter() - started > PRESOLVE_SECONDS:
            raise SystemExit("The deadline card's move was not solved ahead.")
        time.sleep(0.25)
    return time.perf_counter() - started


def call(client: httpx.Client, tool: str, **arguments: object) -> dict:
    return client.post(f"/api/tools/{tool}", json=arguments).raise_for_status().json()


if __name__ == "__main__":
    main()
