"""The CPU time of checking and drawing an answer, as its figures grow tenfold."""

import json
import random
import time

import benchmarks.setup  # noqa: F401
from benchmarks.product import print_table
from chat.figures.check import check_figures
from chat.markdown import render_checked
from chat.tools.calls import Call
from tests.figures.trial import SETS
from tests.plugins.demo import demo_snapshot

SHAPES = {
    "Sentences": "{name} has {number} more points. ",
    "One sentence": "{name} {number} more, ",
    "A bare list": "{number}, ",
    "A table": "| {name} | {number} |\n",
}

cases = [json.loads(line) for line in SETS["tuning"].read_text(encoding="utf-8").splitlines()]
calls = [Call(call["name"], result=call["result"]) for case in cases[:10] for call in case["calls"]]
names = [player["name"] for call in calls for player in call.result.get("players", [])]


def milliseconds(shape, count):
    dice = random.Random(count)
    parts = (
        shape.format(name=dice.choice(names), number=dice.randint(1, 300)) for _ in range(count)
    )
    answer, started = "".join(parts), time.process_time()
    figures = check_figures(answer, "", calls, demo_snapshot())
    checked = time.process_time()
    render_checked(answer, figures)
    return round((checked - started) * 1000), round((time.process_time() - checked) * 1000)


milliseconds(SHAPES["Sentences"], 5)  # Builds the snapshot's indexes of names.
print_table(
    ["Shape", "Figures", "Checking, in a thread (ms)", "Drawing, on the event loop (ms)"],
    [[name, n, *milliseconds(shape, n)] for name, shape in SHAPES.items() for n in (200, 2000)],
)
