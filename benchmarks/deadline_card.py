"""How soon a new chat opens with the deadline card, and how soon its move fills in.

python -m benchmarks.deadline_card
"""

from collections.abc import Iterator
from contextlib import ExitStack
from statistics import median

import httpx

from benchmarks.product import percentile, print_table
from tests.load.site import ENTRY_ID, Site, replay, site

MANAGERS = 8
REPEATS = 10
FILL = "/welcome/deadline/"
HAS_CARD, HAS_MOVE = "Captain</span>", "check-verdict check-plan"


def signed_in(running: Site, count: int) -> Iterator[httpx.Client]:
    script = (
        "from benchmarks.stored_chats import session_of;"
        f" print(*(session_of(f'{{n}}@example.com') for n in range({count})))"
    )
    for session in running.fplchat("shell", "-c", script).split():
        yield httpx.Client(base_url=running.url, cookies={"sessionid": session}, timeout=30)


def link(browser: httpx.Client, entry_id: int) -> None:
    browser.get("/account/").raise_for_status()
    form = {"team": entry_id, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    assert browser.post("/account/team/", data=form).is_redirect


def milliseconds(browser: httpx.Client, address: str, expected: str) -> float:
    response = browser.get(address).raise_for_status()
    assert expected in response.text, f"{address} lacks {expected!r}"
    return response.elapsed.total_seconds() * 1000


def measure(
    unlinked: httpx.Client, managers: list[httpx.Client], control: str
) -> Iterator[tuple[str, list[float], str]]:
    def each(address: str, expected: str, repeats: int = 1) -> list[float]:
        return [milliseconds(browser, address, expected) for browser in managers * repeats]

    plain = [milliseconds(unlinked, "/", "Link your team") for _ in range(MANAGERS * REPEATS)]
    yield "New chat with no team (baseline)", plain, ""
    yield "With the card, a user's first", each("/", HAS_CARD), "under 200"
    yield "With the card, again", each("/", HAS_CARD, REPEATS), "under 200"
    yield "The move, solved afresh", each(FILL, HAS_MOVE), "a moment"
    yield "The move, already solved", each(FILL, HAS_MOVE, REPEATS), "under 200"
    httpx.post(control, json={"fault": "hang"}).raise_for_status()
    yield "With the card, while FPL hangs", each("/", HAS_CARD, REPEATS), "under 200"


def main() -> None:
    with replay() as fpl, site(**fpl) as running, ExitStack() as stack:
        unlinked, *managers = map(stack.enter_context, signed_in(running, MANAGERS + 1))
        for entry_id, browser in enumerate(managers, ENTRY_ID):
            link(browser, entry_id)
        control = fpl["FPL_API_BASE"].removesuffix("api") + "control"
        rows = [
            [name, *(f"{ms:.0f}" for ms in (median(t), percentile(t, 0.95), max(t))), target]
            for name, t, target in measure(unlinked, managers, control)
        ]
    print_table(["Through HTTP, ms", "Median", "p95", "Worst", "Target"], rows)


if __name__ == "__main__":
    main()
