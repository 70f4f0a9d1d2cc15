"""One web process under a rush, beside the usual design. Then two, sharing the work.

python -m benchmarks.load streams|capacity|processes
"""

import asyncio
import gc
import os
import socket
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass

import psutil
import uvloop

from benchmarks.product import percentile, print_table
from fplchat.local.locks import wait_until
from fplchat.tuning import allow_many_sockets
from tests.load.crowd import BaselineManager, Question, rush
from tests.load.deployment import Deployment, deployed
from tests.load.model import DELTAS_PER_SECOND, Model
from tests.load.site import ENTRY_ID
from tests.local.processes import Running, answers

STREAMS = 150
CAPACITY = 300
IDLE_SOCKETS = 2000
PLANS = 8
DELTAS = 400
ANSWER_SECONDS = DELTAS / DELTAS_PER_SECOND
Row = tuple[str, str, str, str]
# How many ask, over how many seconds they start, and how many questions each asks.
Rush = tuple[int, float, int]
WARM_UP = (10, 0, 1)


@dataclass
class Trial:
    questions: list[Question]
    most_streams: int
    cpu_per_stream: float  # As a share of one core.
    servers_cpu_per_stream: float

    def __str__(self) -> str:
        answered = [question for question in self.questions if not question.refusals]
        delay = p95_ms([delay for question in answered for delay in question.delays])
        whole = sum(question.is_whole for question in answered)
        return f"{delay}; {whole} of {len(answered)} whole; {self.most_streams} at once"

    @property
    def first_word(self) -> str:
        return p95_ms([q.first_word_at - q.asked_at for q in self.questions if q.first_word_at])


def p95_ms(seconds: list[float]) -> str:
    return f"{percentile(seconds, 0.95) * 1000:,.0f} ms" if seconds else "none"


def cpu_seconds(*processes: psutil.Process) -> float:
    """With that of their children, living or dead."""
    total = 0.0
    for process in [*processes, *(child for p in processes for child in p.children())]:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


async def trial(model: Model, web: psutil.Process, servers: list, asking) -> Trial:
    model.written = model.most_streams = 0
    before = cpu_seconds(web), cpu_seconds(*servers)
    questions = await asking
    stream_seconds = model.written / DELTAS_PER_SECOND
    spent = cpu_seconds(web) - before[0], cpu_seconds(*servers) - before[1]
    return Trial(questions, model.most_streams, *(cpu / stream_seconds for cpu in spent))


@contextmanager
def baseline(settings: dict[str, str]) -> Iterator[tuple[psutil.Process, str]]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = ["uvicorn", "benchmarks.load.baseline:app", f"--port={port}", "--log-level=error"]
    with psutil.Popen([sys.executable, "-m", *command], env=os.environ | settings) as process:
        try:
            url = f"http://127.0.0.1:{port}"
            if not wait_until(lambda: answers(f"{url}/docs"), 60):
                sys.exit("The baseline did not start.")
            yield process, url
        finally:
            process.kill()


async def trials(model: Model, web: psutil.Process, servers: list, crowd, rushes) -> list[Trial]:
    found = []
    for size, seconds, rounds in rushes:
        async with crowd(size) as managers:
            found.append(await trial(model, web, servers, rush(managers, seconds, rounds)))
        print(f"{size} asking: {found[-1]}; {found[-1].cpu_per_stream:.2%} each", file=sys.stderr)
    return found


async def run_ours(site: Deployment, *rushes: Rush) -> list[Trial]:
    web, servers = site.site.up.child("serve"), [site.server("postgres"), site.server("redis")]
    return await trials(site.model, web, servers, site.crowd, rushes)


async def run_baseline(site: Deployment, *rushes: Rush) -> list[Trial]:
    with baseline(site.site.environment) as (process, url):
        manager = BaselineManager(site.http, site.model, url)
        return await trials(site.model, process, [], lambda n: nullcontext([manager] * n), rushes)


async def measure_streams(site: Deployment) -> list[Row]:
    """All in one instant, which also warms the process up, and then a steady flow."""
    rushes = (STREAMS, 0, 1), (STREAMS, ANSWER_SECONDS, 2)
    ours, usual = await run_ours(site, *rushes), await run_baseline(site, *rushes)
    return [*compare_streams(*zip(ours, usual, strict=True))]


def compare_streams(burst: tuple, steady: tuple) -> Iterator[Row]:
    target = "under 150 ms; all whole"
    yield f"{STREAMS} answers, asked steadily: p95 added delay", target, *steady
    yield f"{STREAMS} answers, asked in one instant: p95 added delay", target, *burst
    yield "Send to first word, asked steadily: p95", "", *(t.first_word for t in steady)
    target = "1.5 times at most"
    yield "Send to first word, asked in one instant: p95", target, *(t.first_word for t in burst)
    yield "Web process's CPU per stream", "", *(f"{t.cpu_per_stream:.2%} of a core" for t in steady)
    ours, usual = (1 / t.cpu_per_stream for t in steady)
    yield "Streams per core", "1.5 times", f"{ours:.0f}: {ours / usual:.2f} times", f"{usual:.0f}"
    ours = 1 / (steady[0].cpu_per_stream + steady[0].servers_cpu_per_stream)
    yield "With Postgres and Redis", "", f"{ours:.0f}: {ours / usual:.2f} times", f"{usual:.0f}"


async def measure_capacity(site: Deployment) -> list[Row]:
    seconds = ANSWER_SECONDS * 0.75
    _, ours = await run_ours(site, WARM_UP, (CAPACITY + 50, seconds, 1))
    _, usual = await run_baseline(site, WARM_UP, (CAPACITY, seconds, 1))
    waits = [q.replied_at - q.asked_at for q in ours.questions if q.refusals]
    busy = f"{len(waits)} told so, p95 {p95_ms(waits)}"
    return [
        (f"{CAPACITY} answers: p95 added delay", "all whole", str(ours), str(usual)),
        ("50 more questions, past capacity", "“busy” in 200 ms", busy, "no limit"),
        await idle_sockets(site),
    ]


async def idle_sockets(site: Deployment) -> Row:
    web = site.site.up.child("serve")
    before = web.memory_info().rss / 1e6
    async with site.crowd(IDLE_SOCKETS) as crowd:
        await asyncio.gather(*(manager.send("sync") for manager in crowd))
        await asyncio.gather(*(manager.socket.receive_str() for manager in crowd))
        measured = f"{web.memory_info().rss / 1e6:.0f} MB"
    what = f"Memory with {IDLE_SOCKETS:,} idle sockets, after the rush"
    return what, "under 500 MB", measured, f"{before:.0f} MB without"


async def two_processes(site: Deployment) -> Row:
    await site.add_web_process()

    async def move(manager, wait_seconds: float) -> Question:
        await asyncio.sleep(wait_seconds)
        await manager.ask(question := Question())
        while not question.shown:
            await manager.hear(question)
        await manager.connect()
        return await manager.ask_once(question)

    async with site.crowd(STREAMS) as crowd:
        moves = (move(m, ANSWER_SECONDS / 2 * n / STREAMS) for n, m in enumerate(crowd))
        moved = await trial(site.model, site.site.up.child("serve"), [], asyncio.gather(*moves))
    calls = sum(site.model.calls[question.tag] for question in moved.questions)
    what = f"{STREAMS} answers on two web processes, each followed from the other"
    return what, "all whole; one model call each", f"{moved}; {calls} model calls", ""


async def two_workers(site: Deployment, second: Running) -> Row:
    workers = [site.site.up.child("solve"), second.process]
    before = [cpu_seconds(worker) for worker in workers]
    asked = (site.call(n, "plan_transfers", entry=ENTRY_ID + n, horizon=3) for n in range(PLANS))
    made = sum("detail" not in plan for plan in await asyncio.gather(*asked))
    spent = [f"{cpu_seconds(w) - start:.1f} s" for w, start in zip(workers, before, strict=True)]
    measured = f"{made} made, with {' and '.join(spent)} of CPU"
    return f"{PLANS} plans on two web processes and two workers", "all made; shared", measured, ""


async def measure_processes(site: Deployment) -> list[Row]:
    await run_ours(site, WARM_UP)
    worker = site.start("worker", "solve")
    return [await two_processes(site), await two_workers(site, worker)]


PARTS = {"streams": measure_streams, "capacity": measure_capacity, "processes": measure_processes}


async def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    measure = PARTS[parser.parse_args().part]
    allow_many_sockets()
    gc.disable()  # The crowd's own pauses would count as delay.
    async with deployed(DELTAS, accounts=CAPACITY + 50) as site:
        rows = await measure(site)
    print_table(["Measure", "Target", "Measured", "Baseline"], rows)


if __name__ == "__main__":
    uvloop.run(main())
