"""Too much is refused before it is parsed, and a limit or an outage has one status in every API."""

import json

import pytest
from mcp import MCPError

from chat.api.limits import MAX_PARSED_BYTES
from chat.tools.calls import Call, call_tool
from fpldata import jobs
from fpldata.demo.people import DEMO_ENTRY_ID
from tests.api.test_agui import events_of
from tests.api.test_mcp import connected
from tests.plugins.forecast import projected

JUNK = {f"a{number}": 0 for number in range(150_000)}


@pytest.mark.parametrize("path", ["/api/tools/get_players", "/api/chat", "/mcp"])
async def test_a_large_body_is_refused_unparsed(api, path):
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    reply = await api.post(path, content=b"[" * (MAX_PARSED_BYTES + 1), headers=headers)
    assert reply.status_code == 413


@pytest.mark.parametrize("arguments", [JUNK, {"names": [JUNK]}, {"names": [0] * 150_000}])
async def test_too_many_arguments_are_refused_unvalidated(toolbox, demo, settings, arguments):
    call = await call_tool(toolbox(demo, settings.FPL_NOW).ctx, Call("get_players", arguments))
    assert (call.fault, call.error) == ("bad_arguments", "arguments: At most 1,000 values.")


async def test_agui_takes_a_long_history_but_not_endless_messages(api):
    history = [{"id": "t", "role": "tool", "content": "x" * 10_000}] * 100
    events = await events_of(api, "/table", messages=history, state=dict(list(JUNK.items())[:9000]))
    assert events[-1]["type"] == "RUN_FINISHED"
    body = {"threadId": "t", "runId": "r", "messages": [{}] * 150_000}
    assert (await api.post("/agent/run", json=body)).status_code == 413


async def statuses_of(api, command, tool, **arguments):
    """What each API says of one failure."""
    direct = await api.post(f"/api/tools/{tool}", json=arguments)
    assert int(direct.headers["Retry-After"]) > 0
    chat = (await api.post("/api/chat", json={"question": command})).json()
    [event] = [e for e in await events_of(api, command) if e["type"] == "TOOL_CALL_RESULT"]
    async with connected(api) as client:
        mcp = (await client.call_tool(tool, arguments)).structured_content
    results = chat["tool_calls"][0]["result"], json.loads(event["content"]), mcp
    assert all(result["retry_seconds"] > 0 for result in results)
    return {direct.status_code, *(result["status"] for result in results)}


async def test_a_users_own_limit_on_fpl_is_429(api, settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"requests to FPL": 0}
    command = f"/team {DEMO_ENTRY_ID}"
    assert await statuses_of(api, command, "get_squad", entry=DEMO_ENTRY_ID) == {429}


async def test_a_missing_planner_is_503(api, publish, monkeypatch):
    publish(projected("demo")[0])
    monkeypatch.setattr(jobs, "NO_WORKER_SECONDS", 0)
    await api.post("/api/chat", json={"question": f"/team {DEMO_ENTRY_ID}"})
    assert await statuses_of(api, "/plan_gameweek", "plan_transfers") == {503}


async def test_the_limit_on_tool_calls_has_its_status_over_mcp(api, settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"tool calls": 0}
    async with connected(api) as client:
        with pytest.raises(MCPError, match="tool calls a minute") as refusal:
            await client.call_tool("get_teams")
    assert refusal.value.data["status"] == 429
