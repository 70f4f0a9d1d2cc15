"""How soon a flag reaches its owners, and how chats fare meanwhile: python -m benchmarks.alerts

It runs `fplchat up` on a recording, with every user on ntfy and half of them owning one player.
The baseline is the same chat on the same site just before the flag.
"""

import argparse
import json
import runpy
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from math import nan
from uuid import uuid4

import httpx
from asgiref.sync import async_to_sync

from benchmarks.product import in_this_process, percentile, print_table
from tests.fakes.ntfy import Ntfy
from tests.load.site import NO_LIMITS, RECORDING, REPLAY
from tests.local.processes import Running
from tests.needs import SHARED

RECORDED_MANAGERS = range(1001, 1019)
BASELINE_SECONDS = 4
GIVE_UP_SECONDS = 70


def refresh_fpl() -> None:
    from fpldata.refresh.lock import refresh_lock
    from fpldata.refresh.run import refresh

    with refresh_lock(wait=True):
        assert not refresh(insist=True).error


def subscribe(count: int) -> int:
    """Each user has a copy of a recorded team. Returns the id of a player whom half of them own."""
    from django.db import connection
    from django.utils import timezone

    from accounts.models import AlertChannel, Correction, LinkedEntry, Subscriber, User
    from accounts.models.team import as_json
    from accounts.team.corrections import TeamLink
    from fpldata.clock import game_now
    from fpldata.managers.client import ManagerClient
    from fpldata.managers.squad import fetch_team
    from fpldata.store import load_snapshot

    async def fetch_teams() -> list:
        return [await fetch_team(ManagerClient(snapshot, now), n) for n in RECORDED_MANAGERS]

    snapshot, now = load_snapshot(), game_now()
    teams = async_to_sync(fetch_teams)()
    owners = Counter(id_ for team in teams for id_ in team.squad.purchase_tenths)
    fit = (id_ for id_ in owners if not snapshot.players[id_].news)
    star = min(fit, key=lambda id_: abs(owners[id_] - len(teams) / 2))
    halves = [
        [as_json(t) for t in teams if (star in t.squad.purchase_tenths) == owns] for owns in (0, 1)
    ]
    when = {"season": snapshot.season.start_year, "gameweek": teams[0].squad.gameweek}
    users = User.objects.bulk_create(User(email=f"m{n}@example.com") for n in range(count))
    entries = LinkedEntry.objects.bulk_create(
        LinkedEntry(entry_id=n + 1, record=half[n // 2 % len(half)], **when)
        for n, half in enumerate(halves[n % 2] for n in range(count))
    )
    link = {"subject": "link", "record": as_json(TeamLink("A team")), **when}
    Correction.objects.bulk_create(
        Correction(user=user, team=entry, turn_id=uuid4(), **link)
        for user, entry in zip(users, entries, strict=True)
    )
    state = {"checked_version": snapshot.version, "replan_at": timezone.now() + timedelta(hours=1)}
    subscribers = Subscriber.objects.bulk_create(
        Subscriber(user=u, since=now, **state) for u in users
    )
    AlertChannel.objects.bulk_create(
        AlertChannel(subscriber=each, kind="ntfy", address=uuid4().hex) for each in subscribers
    )
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")  # As Postgres would have, on a site that grew to this size.
    return star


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


def time_chats(http: httpx.Client, limit: float, is_done: Callable[[], bool] = bool) -> list[float]:
    seconds, until = [], time.monotonic() + limit
    while (start := time.monotonic()) < until and not is_done():
        http.post("/api/chat", json={"question": "/player Haaland"}).raise_for_status()
        seconds.append(time.monotonic() - start)
        time.sleep(0.1)
    return seconds


def measure(fpl, ntfy: Ntfy, up: Running, users: int) -> list[tuple[str, str]]:
    from accounts.models import User
    from accounts.tokens import issue_token

    def list_flags() -> list[dict]:
        return [each for each in ntfy.messages if each["title"].endswith(" is out")]

    player_id = subscribe(users)
    headers = {"Authorization": f"Bearer {issue_token(User.objects.first(), 'benchmark')}"}
    with httpx.Client(base_url=up.ready_at(), headers=headers, timeout=30) as http:
        before = time_chats(http, BASELINE_SECONDS)
        flag_player(fpl, player_id)
        began = time.time()
        refresh_fpl()
        during = time_chats(http, GIVE_UP_SECONDS, lambda: len(list_flags()) >= users // 2)
    waits = [each["time"] - began for each in list_flags()]
    return [
        ("Owners told", f"{len({each['topic'] for each in list_flags()}):,} of {users // 2:,}"),
        ("Messages about the flag", f"{len(waits):,}"),
        ("From the refresh's start to the first", f"{min(waits, default=nan):.1f} s"),
        ("To the last", f"{max(waits, default=nan):.1f} s"),
        *(
            (f"A chat {when}, {name}", f"{1000 * percentile(seconds, share):.0f} ms")
            for when, seconds in (("before", before), ("meanwhile", during))
            for name, share in (("median", 0.5), ("p95", 0.95))
        ),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=10_000)
    users = parser.parse_args().users
    fpl = runpy.run_path(str(REPLAY))["Replay"](recording=SHARED / "recordings" / RECORDING)
    threading.Thread(target=fpl.serve_forever, daemon=True).start()
    with Ntfy() as ntfy, tempfile.TemporaryDirectory() as home:
        settings = (
            fpl.settings() | NO_LIMITS | {"FPLCHAT_NTFY_URL": ntfy.url, "ANTHROPIC_API_KEY": ""}
        )
        settings["FPLCHAT_SITE_FPL_REQUESTS_PER_MINUTE"] = "1000000"
        with in_this_process(home, **settings):
            from fpldata.tasks import forecast

            refresh_fpl()
            forecast()
            with Running("up", "--port=0") as up:
                print_table(["Measure", "Result"], measure(fpl, ntfy, up, users))


if __name__ == "__main__":
    main()
