"""python -m benchmarks.look_ahead [--each] [SET...]"""

import argparse
import asyncio
from collections.abc import Iterable, Iterator
from statistics import median

import benchmarks.setup  # noqa: F401

# isort: split
from django.conf import settings

from benchmarks.product import percentile, print_table
from chat.agent.claude import connections
from chat.tools.registry import all_tools
from fplchat.local.database import migrate_if_needed, running_servers
from tests.agent.questions.cases import load
from tests.agent.questions.chats import Outcome, outcomes
from tests.fakes.claude import Claude

SETS = ("listed", "fresh")


async def measure(names: list[str]) -> dict[str, list[Outcome]]:
    claude = Claude()
    settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL = "scripted", claude.url
    measured = {}
    for name in names:
        for _ in ("warming the snapshot's indexes", "measuring"):
            measured[name] = [outcome async for outcome in outcomes(load(name), claude)]
    await connections().aclose()
    claude.close()
    return measured


def share(chosen: Iterable[bool]) -> str:
    marks = list(chosen)
    return f"{sum(marks)} of {len(marks)}"


def rows(done: list[Outcome]) -> Iterator[tuple[str, str, str]]:
    core = [outcome for outcome in done if outcome.case.core]
    local = [outcome for outcome in core if not outcome.case.then]
    later = [set(outcome.case.then) for outcome in done if outcome.case.then]
    times = [outcome.milliseconds for outcome in done]
    yield "One model call", "over half", share(o.one_call for o in done)
    yield "…about names, the captaincy or the squad", "all", share(o.one_call for o in core)
    yield "…of which need no write, FPL or solver", "all", share(o.one_call for o in local)
    yield "One more round has the tools", "all", share(t <= all_tools().keys() for t in later)
    yield "Baseline: one call with no look-ahead", "", share(o.case.needs_no_look_up for o in done)
    yield "Median tokens added", "under 1,500", f"{median(o.tokens for o in done):.0f}"
    yield "Median time", "under 50 ms", f"{median(times):.1f} ms"
    yield "p95 time", "under 50 ms", f"{percentile(times, 0.95):.1f} ms"


def describe(outcome: Outcome) -> str:
    calls = (
        f"{'~' * c.background}{c.name}{'!' * bool(c.error)}{c.arguments or ''}"
        for c in outcome.calls
    )
    missing = f" LACKS {outcome.unmet}" if outcome.unmet else ""
    cost = f"{outcome.tokens} tokens, {outcome.milliseconds:.0f} ms"
    return f"{outcome.case.text} [{cost}] {' '.join(calls)}{missing}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--each", action="store_true", help="list calls: ~ background, ! failed")
    options = parser.parse_args()
    with running_servers():
        migrate_if_needed()
        measured = asyncio.run(measure(options.sets))
    if options.each:
        print(*(describe(outcome) for done in measured.values() for outcome in done), sep="\n")
    table = [(name, *row) for name, done in measured.items() for row in rows(done)]
    print_table(("Questions", "Measure", "Target", "Measured"), table)


main()
