"""Each argument of each tool in turn is given odd values, while the others stay sensible.

Random requests (tests/api/test_schema.py) seldom get past a tool's first name. These do.
"""

import pytest

from chat.evaluation.world import World
from chat.tools.calls import Call, call_tool
from chat.tools.registry import all_tools
from fpldata import jobs
from fpldata.connections import db_sync_to_async
from fpldata.demo.people import DEMO_ENTRY_ID
from tests.plugins.forecast import projected
from tests.sweep.calls import Samples
from tests.sweep.test_every_tool import faults_of, forget

pytestmark = pytest.mark.slow

NUMBERS = [0, -1, 0.05, 39, 10**9, 10**30, 1e308]
TEXTS = ["", " ", ",", "9" * 30, "²", "#0", "%s {0}", "’ß-İ.", "中" * 40, "a " * 2000]
ODD_VALUES = [None, True, {}, [], [{}], *NUMBERS, *TEXTS, *([text, text] for text in TEXTS)]


async def test_no_odd_value_crashes_a_tool(manager, alice, demo, monkeypatch):
    monkeypatch.setattr(jobs, "NO_WORKER_SECONDS", 0)
    snapshot, now = projected("demo")
    ctx = (await manager(snapshot, now, alice, DEMO_ENTRY_ID)).ctx
    kept = [correction.pk for correction in ctx.team_state.corrections]
    samples, calls = Samples(ctx, DEMO_ENTRY_ID, World(snapshot, now).owned), []
    for tool in all_tools().values():
        required = samples.tool_calls(tool)[0].arguments
        for name in tool.arguments.model_fields:
            for value in ODD_VALUES:
                if value is not None or name in required:
                    calls.append(await call_tool(ctx, Call(tool.name, required | {name: value})))
        await db_sync_to_async(forget)(alice, kept)
        await ctx.reload()
    validated = [call for call in calls if call.fault not in ("bad_arguments", "unavailable")]
    faults = [f"{c.name}({c.arguments}) {fault}" for c in validated for fault in faults_of(c)]
    assert faults == []
    assert len(validated) > len(calls) / 10
