"""Pages and search as the database fills, and the first card after Send in a real socket.

python -m benchmarks.pages
"""

import json
import re
import time
from contextlib import closing
from dataclasses import dataclass
from statistics import median
from typing import Self
from uuid import uuid4

import httpx
from websockets.sync.client import ClientConnection, connect

from benchmarks.product import percentile, print_table
from tests.fakes.claude import Claude, Script
from tests.load.site import Site, site

RUNS = 100_000
REPEATS = 20
QUESTIONS = (
    "Compare Haaland and Saka",
    "Is Palmer worth it?",
    "/team_briefing Spurs",
    "Gabriel or Virgil or Guehi?",
    "/fixtures Arsenal",
)
PAGES = {
    "New chat": "/",
    "A chat": "/chats/{chat}/",
    "Account": "/account/",
    "Search, a player": "/search/?q=haaland",
    "Search, a word in every turn": "/search/?q=captain",
    "Search, no match": "/search/?q=zugzwang",
}


def stored(running: Site, call: str) -> str:
    return running.fplchat("shell", "-c", f"from benchmarks.stored_chats import *; print({call})")


def socket_to(running: Site, session: str) -> ClientConnection:
    url, cookie = running.url.replace("http", "ws"), {"Cookie": f"sessionid={session}"}
    return connect(f"{url}/ws/chat/", origin=running.url, additional_headers=cookie, proxy=None)


def stop_ms(running: Site, session: str, claude: Claude) -> float:
    """From Stop in a second tab until the model's stream is closed."""
    script = claude.will_say("Never finished", hold_after=1)
    with socket_to(running, session) as asking, socket_to(running, session) as stopping:
        asking.send(json.dumps({"action": "ask", "question": "Hello", "key": uuid4().hex}))
        run = re.search(r'data-run="(.+?)"', asking.recv(10))[1]
        assert script.holding.wait(10)
        started = time.perf_counter()
        stopping.send(json.dumps({"action": "stop", "run": run}))
        assert script.hung_up.wait(10)
        return (time.perf_counter() - started) * 1000


def first_card_ms(running: Site, session: str, rounds: int = 20) -> list[float]:
    times = []
    with socket_to(running, session) as socket:
        for question in QUESTIONS * rounds:
            started = time.perf_counter()
            socket.send(json.dumps({"action": "ask", "question": question, "key": uuid4().hex}))
            while 'class="card"' not in (frame := socket.recv(10)):
                pass
            times.append((time.perf_counter() - started) * 1000)
            while 'data-status="done"' not in frame:
                frame = socket.recv(10)
    return times


@dataclass(frozen=True)
class Reader:
    url: str
    session: str
    chat: str

    @classmethod
    def with_chats(cls, running: Site, count: int) -> Self:
        email = f"has-{count}@example.com"
        call = f"session_of({email!r}), store_chats({email!r}, {count})"
        return cls(running.url, *stored(running, call).split())

    def ms_for(self, client: httpx.Client, address: str) -> float:
        url, cookie = self.url + address.format(chat=self.chat), f"sessionid={self.session}"
        response = client.get(url, headers={"Cookie": cookie}).raise_for_status()
        return response.elapsed.total_seconds() * 1000


def page_ms(readers: list[Reader], address: str) -> list[float]:
    """Each reader's median. They take turns, so that the machine's noise falls on all alike."""
    with httpx.Client() as client:
        rounds = [[reader.ms_for(client, address) for reader in readers] for _ in range(REPEATS)]
    return [median(times) for times in zip(*rounds, strict=True)]


def measure(small: Site, running: Site, claude: Claude) -> None:
    asker = stored(running, "session_of('asker@example.com')")
    cards = {"an empty database": first_card_ms(running, asker)}
    first_card_ms(small, stored(small, "session_of('asker@example.com')"), rounds=1)
    readers = [Reader.with_chats(*pair) for pair in ((small, 10), (running, 10), (running, 1000))]
    runs = int(stored(running, f"crowd({RUNS})"))
    rows = [
        [name, *(f"{ms:.1f}" for ms in page_ms(readers, address)), "the same"]
        for name, address in PAGES.items()
    ]
    cards[f"{runs:,} runs"] = first_card_ms(running, asker)
    print_table(
        ["Median ms", "10 chats (baseline)", f"and {runs:,} runs", "and 1,000 chats", "Target"],
        rows,
    )
    print()
    print_table(
        ["First card after Send, ms", "First of all", "Median", "p95", "Target"],
        [
            [name, *(f"{ms:.0f}" for ms in (t[0], median(t), percentile(t, 0.95))), "under 100"]
            for name, t in cards.items()
        ],
    )
    slowest = max(stop_ms(running, asker, claude) for _ in range(10))
    print(f"\nStop closes the model's stream in {slowest:.0f} ms at worst of 10 (target: 1,000).")


def main() -> None:
    with closing(Claude()) as claude:
        claude.otherwise = lambda request: Script("A scripted answer.")
        model = {"ANTHROPIC_API_KEY": "scripted", "ANTHROPIC_BASE_URL": claude.url}
        with site(**model) as small, site(**model) as running:
            measure(small, running, claude)


if __name__ == "__main__":
    main()
