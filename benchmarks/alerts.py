"""How soon a flag reaches its owners, and how chats fare meanwhile: python -m benchmarks.alerts

It runs `fplchat up` on a recording, with every user on ntfy and half of them owning one player.
The baseline is the same chat on the same site just before the flag.
"""

import argparse
import json
import runpy
import threading
import time
from collections.abc import Callable
from pathlib import Path

import httpx
import psycopg

from benchmarks.product import percentile, print_table
from fplchat.local.home import Home
from tests.fakes.ntfy import Ntfy
from tests.load.site import RECORDING, REPLAY, site
from tests.needs import SHARED

BASELINE_SECONDS = 8
GIVE_UP_SECONDS = 75
# Each user gets a team of their own, copied from one of the recording's 18 managers.
SUBSCRIBE = """
from collections import Counter
from datetime import timedelta
from uuid import uuid4
from asgiref.sync import async_to_sync
from django.utils import timezone
from accounts.models import *
from accounts.models.team import as_json
from accounts.team.corrections import TeamLink
from fpldata.clock import game_now
from fpldata.managers.client import ManagerClient
from fpldata.managers.squad import fetch_team
from fpldata.store import load_snapshot

async def fetch_teams(snapshot, now):
    return [await fetch_team(ManagerClient(snapshot, now), n) for n in range(1001, 1019)]

snapshot, now, count = load_snapshot(), game_now(), {count}
teams, season = async_to_sync(fetch_teams)(snapshot, now), snapshot.season.start_year
owners = Counter(i for team in teams for i in team.squad.purchase_tenths)
star = min((i for i in owners if not snapshot.players[i].news), key=lambda i: abs(owners[i] - 9))
halves = [[t for t in teams if (star in t.squad.purchase_tenths) == owns] for owns in (0, 1)]
records = [[as_json(team) for team in half] for half in halves]
week, later = teams[0].squad.gameweek, timezone.now() + timedelta(hours=1)
users = User.objects.bulk_create(User(email=f"m{{n}}@example.com") for n in range(count))
entries = LinkedEntry.objects.bulk_create(
    LinkedEntry(season=season, entry_id=n + 1, gameweek=week, record=half[n // 2 % len(half)])
    for n, half in enumerate(records[n % 2] for n in range(count))
)
link = dict(season=season, gameweek=week, subject="link", record=as_json(TeamLink("A team")))
Correction.objects.bulk_create(
    Correction(user=u, team=entry, turn_id=uuid4(), **link) for u, entry in zip(users, entries)
)
state = dict(since=now, checked_version=snapshot.version, replan_at=later)
subscribers = Subscriber.objects.bulk_create(Subscriber(user=user, **state) for user in users)
AlertChannel.objects.bulk_create(
    AlertChannel(subscriber=each, kind="ntfy", address=uuid4().hex) for each in subscribers
)
print(star)
"""


def flag_player(fpl, player_id: int) -> None:
    recorded = fpl.answer

    def answer(path, query):
        status, content_type, body = recorded(path, query)
        if path == "bootstrap-static":
            page = json.loads(body)
            row = next(each for each in page["elements"] if each["id"] == player_id)
            row.update(status="i", chance_of_playing_next_round=0, news="Hamstring injury")
            body = json.dumps(page).encode()
        return status, content_type, body

    fpl.answer = answer


def time_chats(http: httpx.Client, is_done: Callable[[], bool]) -> list[float]:
    seconds = []
    while not is_done():
        start = time.monotonic()
        http.post("/api/chat", json={"question": "/player Haaland"}).raise_for_status()
        seconds.append(time.monotonic() - start)
        time.sleep(0.1)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=10_000)
    users = parser.parse_args().users
    fpl = runpy.run_path(str(REPLAY))["Replay"](recording=SHARED / "recordings" / RECORDING)
    threading.Thread(target=fpl.serve_forever, daemon=True).start()
    with Ntfy() as ntfy, site(FPLCHAT_NTFY_URL=ntfy.url, **fpl.settings()) as up:
        player_id = int(up.fplchat("shell", "-v0", "-c", SUBSCRIBE.format(count=users)))
        headers = {"Authorization": f"Bearer {up.token()}"}
        with httpx.Client(base_url=up.url, headers=headers, timeout=30) as http:
            until = time.time() + BASELINE_SECONDS
            before = time_chats(http, lambda: time.time() > until)
            flag_player(fpl, player_id)
            up.fplchat("refresh_fpl")
            until = time.time() + GIVE_UP_SECONDS

            def list_flags() -> list[dict]:
                return [each for each in ntfy.messages if each["title"].endswith(" is out")]

            during = time_chats(
                http, lambda: len(list_flags()) >= users // 2 or time.time() > until
            )
        with psycopg.connect(Home(Path(up.environment["FPLCHAT_HOME"])).database_url) as database:
            [(began,)] = database.execute("SELECT max(started_at) FROM fpldata_refresh")
        flags = list_flags()
    waits = [each["time"] - began.timestamp() for each in flags]
    rows = [
        ("Owners told", f"{len({each['topic'] for each in flags}):,} of {users // 2:,}"),
        ("Messages about the flag", f"{len(flags):,}"),
        ("From the refresh's start to the first", f"{min(waits):.1f} s"),
        ("To the last", f"{max(waits):.1f} s"),
    ]
    for when, seconds in (("before", before), ("meanwhile", during)):
        rows += [
            (f"A chat {when}, {name}", f"{1000 * percentile(seconds, share):.0f} ms")
            for name, share in (("median", 0.5), ("p95", 0.95))
        ]
    print_table(["Measure", "Result"], rows)


if __name__ == "__main__":
    main()
