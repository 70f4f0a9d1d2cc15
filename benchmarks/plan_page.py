"""How long a tap on the plan page takes to come back as a new plan.

python -m benchmarks.plan_page
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from statistics import median

import httpx
from bs4 import BeautifulSoup

from benchmarks.deadline_card import link, signed_in
from benchmarks.product import percentile, print_table
from tests.load.site import ENTRY_ID, replay, site

MANAGERS = 6
PLAYER = re.compile(r"/plan/players/(\d+)/")
Fields = dict[str, str]


def list_taps(page: BeautifulSoup, on_sale: str) -> Iterator[tuple[str, Fields]]:
    """On the captain, the best player on sale, and the first chip. Each needs new solves."""
    captain = PLAYER.findall(str(page.select_one(".slot:has([data-armband=C])")))[0]
    first, second, *_ = (str(week["id"])[2:] for week in page.select(".board-week"))
    span = {"player": captain, "first_gameweek": first, "last_gameweek": second}
    yield "Sell", {"change": "player", "player": captain, "rule": "ban"}
    yield "Buy", {"change": "player", "player": PLAYER.findall(on_sale)[0], "rule": "buy"}
    yield "Set minutes", {"change": "minutes", "minutes": "45"} | span
    if chip := page.select_one("#season .plan-row-button"):
        name = str(chip["hx-get"]).split("/")[3]
        yield "Move a chip", {"change": "chip", "chip": name, "gameweek": str(int(second) + 1)}


def tap(browser: httpx.Client, page: BeautifulSoup, fields: Fields) -> tuple[BeautifulSoup, float]:
    seen = {str(each["name"]): str(each["value"]) for each in page.select("#seen input")}
    headers = {"X-CSRFToken": browser.cookies["csrftoken"]}
    response = browser.post("/plan/change/", data=seen | fields, headers=headers)
    page = BeautifulSoup(response.raise_for_status().text, "html.parser")
    assert page.select("#summary"), page.select_one("#no-plan")
    assert not page.select(".plan-outcome.bad"), page.select_one(".plan-outcome")
    return page, response.elapsed.total_seconds() * 1000


def measure(browser: httpx.Client) -> Iterator[tuple[str, float]]:
    response = browser.get("/plan/solved/").raise_for_status()
    yield "The default plan, uncached (baseline)", response.elapsed.total_seconds() * 1000
    page = BeautifulSoup(response.text, "html.parser")
    yield "Opening the page again", browser.get("/plan/").elapsed.total_seconds() * 1000
    for name, fields in list(list_taps(page, browser.get("/plan/players/").text)):
        page, milliseconds = tap(browser, page, fields)
        yield from ((name, milliseconds), ("Any of those taps", milliseconds))
        turn = str(page.select(".plan-outcome [name=turn]")[0]["value"])
        page, milliseconds = tap(browser, page, {"change": "undo", "turn": turn})
        yield "Undo", milliseconds


def main() -> None:
    times = defaultdict(list)
    with replay() as fpl, site(**fpl) as running, ExitStack() as stack:
        browsers = map(stack.enter_context, signed_in(running, MANAGERS))
        for entry_id, browser in enumerate(browsers, ENTRY_ID):
            link(browser, entry_id)
            for name, milliseconds in measure(browser):
                times[name].append(milliseconds)
    rows = [
        [name, str(len(t)), *(f"{ms:.0f}" for ms in (median(t), percentile(t, 0.95), max(t)))]
        for name, t in times.items()
    ]
    print_table(["Through HTTP, ms", "Runs", "Median", "p95", "Worst"], rows)
    print("Target: a tap's p95 is under 1,000 ms.")


if __name__ == "__main__":
    main()
