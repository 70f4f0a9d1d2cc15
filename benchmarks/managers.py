"""How long a squad and a live league take, when FPL answers after 100 ms.

Tools are called as every interface calls them, on a throwaway Postgres and Redis. The league of 180
is the recorded one of 18, ten times over under new ids. Its last gameweek is marked as unsettled,
so the table is worked out from picks as it is during matches.
"""

import asyncio
import gzip
import json
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import httpx

from benchmarks.product import in_this_process, print_table
from tests.load.site import ENTRY_ID, RECORDING, REPLAY, replay

LATENCY_MS = 100
COLD_RUNS, WARM_RUNS = 3, 30
LEAGUE_ID, LARGE_LEAGUE_ID, LARGE_SIZE = 2001, 2999, 180
RECORDED = REPLAY.parents[1] / "recordings" / RECORDING


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        replay(LATENCY_MS, enlarged(Path(home), {LARGE_LEAGUE_ID: LARGE_SIZE})) as fpl,
        in_this_process(home, **fpl),
    ):
        rows = asyncio.run(measure(fpl["FPL_API_BASE"]))
    print_table(["Measure, median", "Target", "Measured", "Baseline"], rows)


def enlarged(home: Path, sizes: dict[int, int]) -> str:
    """A folder that links to the recording's pages, and adds a league of each size, by its id."""
    folder = home / "recording"
    (entries := folder / "entry").mkdir(parents=True)
    (folder / "leagues-classic").mkdir()
    for page in (*RECORDED.iterdir(), *RECORDED.glob("entry/*"), *RECORDED.glob("leagues-*/*")):
        if not (link := folder / page.relative_to(RECORDED)).exists():
            link.symlink_to(page)
    league = json.loads(recorded_page(f"leagues-classic/{LEAGUE_ID}/standings"))
    real, rows = league["standings"]["results"], []
    for n in range(max(sizes.values())):
        row = real[n % len(real)]
        rows.append(row | {"entry": (new_id := 100_000 * (n // len(real) + 1) + row["entry"])})
        (entries / str(new_id)).symlink_to(RECORDED / f"entry/{row['entry']}")
    for league_id, size in sizes.items():
        league["league"]["id"] = league_id
        league["standings"]["results"] = sorted(rows[:size], key=lambda row: row["rank"])
        (large := folder / f"leagues-classic/{league_id}").mkdir()
        (large / "standings.json.gz").write_bytes(gzip.compress(json.dumps(league).encode()))
    return str(folder)


def recorded_page(path: str) -> bytes | None:
    file = RECORDED / f"{path.strip('/')}.json.gz"
    return gzip.decompress(file.read_bytes()) if file.is_file() else None


async def measure(base: str) -> list[list[str]]:
    timed = partial(cold_and_warm, await linked_context(), base)
    squad, squad_paths = await timed("get_squad", entry=ENTRY_ID + 1)
    points, points_paths = await timed("get_points")
    league, league_paths = await timed("get_league", league=LEAGUE_ID)
    large, large_paths = await timed("get_league", league=LARGE_LEAGUE_ID)
    rows = []
    for what, targets, seconds, paths in (
        ("A squad", ("under 500 ms", "under 10 ms"), squad, squad_paths),
        ("Live points", ("none", "none"), points, points_paths),
        ("A live league of 18", ("under 1,500 ms", "under 30 ms"), league, league_paths),
    ):
        plain = f"{ms(fetch_in_turn(base, paths))}: its {len(paths)} pages in turn, with no cache"
        rows.append([f"{what}, cold", targets[0], ms(seconds[0]), plain])
        rows.append([f"{what}, warm", targets[1], ms(seconds[1]), "the same"])
    for state, ours, small in zip(("cold", "warm"), large, league, strict=True):
        measured = f"{ms(ours)}, {ours / small:.1f} times"
        pages = f"{ms(small)} for 18; {len(large_paths)} pages against {len(league_paths)}"
        rows.append([f"A live league of 180, {state}", "10 times at most", measured, pages])
    return rows


async def linked_context():
    from msgspec.structs import replace

    from accounts.models import User
    from accounts.team.store import CorrectionStore
    from chat.tools.context import load_context
    from fpldata.api.season import read_season
    from fpldata.clock import game_now
    from fpldata.connections import db_sync_to_async
    from fpldata.forecast.predict import project
    from fpldata.snapshot import Snapshot

    season, now = read_season(recorded_page), game_now()
    season = replace(season, projections=project(Snapshot(season), now))
    current = Snapshot(season).current_gameweek(now)
    weeks = (replace(w, checked=False) if w is current else w for w in season.gameweeks)
    snapshot = Snapshot(replace(season, gameweeks=tuple(weeks)))
    user = await db_sync_to_async(User.objects.create_user)("manager@example.com")
    await CorrectionStore(user, snapshot, now).link(ENTRY_ID)
    return await load_context(snapshot, user)


async def cold_and_warm(ctx, base: str, tool: str, **arguments) -> tuple[list[float], list[str]]:
    """The seconds that a call takes, and the pages that it reads when nothing is cached."""
    from chat.tools.calls import Call, call_tool
    from fpldata.connections import async_redis
    from fpldata.managers.cache import cache_of

    async def seconds(cold: bool) -> float:
        if cold:
            cache_of.cache_clear()
            for pattern in ("managers:*", "*rate:*"):  # Each run starts with its limits unused.
                if keys := await async_redis().keys(pattern):
                    await async_redis().delete(*keys)
        started = time.perf_counter()
        call = await call_tool(ctx, Call(tool, arguments))
        if call.error or "FPL's own figures" in call.text:
            raise SystemExit(f"{tool} failed: {call.text[:300]}")
        return time.perf_counter() - started

    before = requests_so_far(base)
    cold = median([await seconds(cold=True) for _ in range(COLD_RUNS)])
    warm = median([await seconds(cold=False) for _ in range(WARM_RUNS)])
    made = {path: n - before.get(path, 0) for path, n in requests_so_far(base).items()}
    return [cold, warm], [path for path, n in made.items() for _ in range(n // COLD_RUNS)]


def requests_so_far(base: str) -> dict[str, int]:
    return httpx.get(base.replace("/api", "/control")).json()


def fetch_in_turn(base: str, paths: list[str]) -> float:
    with httpx.Client(base_url=f"{base}/") as client:
        started = time.perf_counter()
        for path in paths:
            client.get(f"{path}/").json()
        return time.perf_counter() - started


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


if __name__ == "__main__":
    main()
