"""The recording's 18 real squads through the tool: HTTP, the queue, every solve and the rules."""

import statistics
import time

import httpx

from benchmarks.product import print_table
from tests.load.site import ENTRY_ID, site

ENTRY_IDS = range(ENTRY_ID, ENTRY_ID + 18)
REQUESTS = {
    "5 gameweeks": ("plan_transfers", {}),
    "The same again, cached": ("plan_transfers", {}),
    "1 gameweek": ("plan_transfers", {"horizon": 1}),
    "To the season's end (6 gameweeks)": ("plan_transfers", {"horizon": 8}),
    "Wildcard draft": ("draft_squad", {}),
}


def main() -> None:
    with site() as running:
        headers = {"Authorization": f"Bearer {running.token()}"}
        with httpx.Client(base_url=running.url, headers=headers, timeout=60) as client:
            for entry_id in ENTRY_IDS:  # Reading a squad from FPL is not the planner's time.
                seconds_for(client, "get_squad", {"entry": entry_id})
            rows = [row(client, name, *request) for name, request in REQUESTS.items()]
    print_table(["Plan with its rivals", "Median s", "Slowest s"], rows)


def row(client: httpx.Client, name: str, tool: str, arguments: dict) -> list[str]:
    times = [seconds_for(client, tool, arguments | {"entry": id_}) for id_ in ENTRY_IDS]
    return [name, f"{statistics.median(times):.3f}", f"{max(times):.3f}"]


def seconds_for(client: httpx.Client, tool: str, arguments: dict) -> float:
    started = time.perf_counter()
    client.post(f"/api/tools/{tool}", json=arguments).raise_for_status()
    return time.perf_counter() - started


if __name__ == "__main__":
    main()
