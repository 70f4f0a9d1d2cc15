"""Each tool that reads only the snapshot, timed in process on the main recording."""

import asyncio
import json
import time
from collections.abc import Iterator

import benchmarks.setup  # noqa: F401

# isort: split
from accounts.models import User
from benchmarks.product import percentile, print_table
from chat.tools.calls import Call, call_tool
from chat.tools.context import ToolContext
from tests.plugins.forecast import projected
from tests.plugins.recordings import MAIN, recorded_page

REPEATS = 200
TARGET = "under 5 ms"


def cases(ctx: ToolContext) -> Iterator[tuple[str, Call]]:
    players = sorted(ctx.snapshot.players.values(), key=lambda player: -player.ownership_percent)
    names, clubs = [p.name for p in players], [club.name for club in ctx.snapshot.clubs.values()]
    narrow = {"sort": "xgi", "per": "90", "last_gameweeks": 5, "position": "MID", "max_price": 8}
    yield "two players", Call("get_players", {"names": ["Haaland", "Saka"]})
    yield "two misspelt", Call("get_players", {"names": ["halaand", "odegard"]})
    yield "ten times: 20 players", Call("get_players", {"names": names[:20]})
    labels = [f"{p.name} ({ctx.snapshot.club_of(p).short_name})" for p in players[:20]]
    yield "20 players with their clubs", Call("get_players", {"names": labels})
    yield "top ten", Call("rank_players")
    yield "xGI per 90, last 5, filtered", Call("rank_players", narrow)
    yield (
        "largest: 25 rows, 30 gameweeks",
        Call("rank_players", narrow | {"last_gameweeks": 30, "limit": 25}),
    )
    yield "one club", Call("get_teams", {"names": ["Tottenham"]})
    yield "ten times: ten clubs", Call("get_teams", {"names": clubs[:10]})
    yield "the table", Call("get_teams")
    yield "one club", Call("get_fixtures", {"clubs": ["Tottenham"]})
    yield "ten times: ten clubs", Call("get_fixtures", {"clubs": clubs[:10]})
    yield "the ticker", Call("get_fixtures", {"rank_by": "clean_sheets"})
    yield (
        "largest: 20 clubs, 12 gameweeks",
        Call("get_fixtures", {"from_gameweek": 20, "gameweeks": 12}),
    )
    yield "the next", Call("get_gameweek")
    yield "all matches", Call("get_live")
    yield "any position", Call("find_differentials")
    yield "goalkeepers", Call("find_rotation", {"max_price": 4.5})


async def timed(ctx: ToolContext, call: Call) -> float:
    started = time.perf_counter()
    done = await call_tool(ctx, call)
    assert done.text
    assert not done.error, done.error
    return 1000 * (time.perf_counter() - started)


def parsing_the_player_list() -> float:
    """The least that a tool pays if it reads FPL's reply from a cache for each call."""
    page = recorded_page(MAIN, "bootstrap-static")
    started = time.perf_counter()
    json.loads(page)
    return 1000 * (time.perf_counter() - started)


async def main() -> None:
    snapshot, now = projected()
    ctx = ToolContext(snapshot, User(), now)
    rows = []
    for label, call in cases(ctx):
        first, *warm = [await timed(ctx, call) for _ in range(REPEATS + 1)]
        figures = (f"{ms:.1f}" for ms in (percentile(warm, 0.5), percentile(warm, 0.95), first))
        rows.append((call.name, label, TARGET, *figures))
    parsing = [parsing_the_player_list() for _ in range(20)]
    baseline = (f"{percentile(parsing, share):.1f}" for share in (0.5, 0.95))
    rows.append(("baseline", "parsing FPL's cached player list", "", *baseline, ""))
    print_table(("Tool", "Input", "Target p95", "Median ms", "p95 ms", "First call ms"), rows)


if __name__ == "__main__":
    asyncio.run(main())
