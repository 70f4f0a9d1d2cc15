"""Every fault in turn, under a rush of 150 streams."""

import sys
from collections import Counter

import uvloop

from benchmarks.product import print_table
from fplchat.tuning import allow_many_sockets
from tests.load.deployment import deployed
from tests.load.faults import FAULTS, background_work_resumes, endure

STREAMS = 150
DELTAS = 150
STALL_SECONDS = 3


def tally(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {what}" for what, count in counts.most_common()) or "none"


async def main() -> None:
    allow_many_sockets()
    rows = []
    async with deployed(DELTAS, STREAMS, ANTHROPIC_STALL_SECONDS=str(STALL_SECONDS)) as site:
        await site.add_web_process()
        for name, fault in FAULTS.items():
            seen = await endure(site, STREAMS, fault)
            outcome = tally(seen.endings), seen.refusals, tally(Counter(seen.wrongs))
            print(f"{name}: {seen}", file=sys.stderr)
            rows.append((name, seen.asked, *outcome, f"{seen.seconds:.1f} s"))
        await background_work_resumes(site)
    header = ["Fault", "Questions", "Runs", "Refusals", "Lost or doubled (target: none)"]
    print_table([*header, "Until all were answered"], rows)


if __name__ == "__main__":
    uvloop.run(main())
