import asyncio
import json
from contextlib import asynccontextmanager

import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from chat.commands.registry import all_commands
from chat.tools.registry import all_tools
from fpldata.connections import db_sync_to_async


@asynccontextmanager
async def connected(http, mode="auto"):
    transport = streamable_http_client("http://localhost/mcp", http_client=http)
    async with Client(transport, mode=mode) as client:
        yield client


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_every_tool_is_offered_and_answers_as_over_json(api, stars, mode):
    async with connected(api, mode) as client:
        tools = (await client.list_tools()).tools
        result = await client.call_tool("get_players", {"names": stars})
    assert [tool.name for tool in tools] == list(all_tools())
    read_only = {tool.name for tool in tools if tool.annotations.read_only_hint}
    assert read_only == {name for name, tool in all_tools().items() if not tool.writes}
    over_json = (await api.post("/api/tools/get_players", json={"names": stars})).json()
    assert result.structured_content == json.loads(result.content[0].text) == over_json


async def test_a_bad_call_is_advice(api):
    async with connected(api) as client:
        result = await client.call_tool("get_players", {"name": "x"})
    assert result.is_error
    assert "The arguments are: names" in result.content[0].text


async def test_commands_are_prompts_that_bring_their_facts(api, demo):
    club = next(iter(demo.clubs.values()))
    async with connected(api) as client:
        listed = (await client.list_prompts()).prompts
        prompt = await client.get_prompt("team_briefing", {"text": club.name})
        with pytest.raises(MCPError, match="team_briefing"):
            await client.get_prompt("team_briefing")
    assert [prompt.name for prompt in listed] == list(all_commands())
    assert "Bottom Line" in prompt.messages[0].content.text
    assert club.short_name in prompt.messages[0].content.text


async def test_resources_hold_the_gameweek_clubs_and_players(api, demo):
    async with connected(api) as client:
        read = {
            r.name: json.loads((await client.read_resource(r.uri)).contents[0].text)
            for r in (await client.list_resources()).resources
        }
        assert (await client.list_resource_templates()).resource_templates == []
    assert read["gameweek"]["next_gameweek"] == read["gameweek"]["current_gameweek"] + 1
    assert len(read["clubs"]["clubs"]) == 20
    assert {row[0] for row in read["players"]["players"]} == set(demo.players_by_code)


async def test_two_users_at_once_are_each_themselves(api, program, stranger):
    stranger.time_zone = "Asia/Tokyo"
    await db_sync_to_async(stranger.save)()
    async with connected(api) as london, connected(await program(stranger)) as tokyo:
        prompts = await asyncio.gather(*(c.get_prompt("deadline") for c in [london, tokyo] * 5))
    assert ["JST" in prompt.messages[0].content.text for prompt in prompts] == [False, True] * 5


@pytest.mark.parametrize("foreign", [{"Host": "other.example"}, {"Origin": "http://other.example"}])
async def test_foreign_hosts_and_pages_are_refused(api, foreign):
    assert (await api.post("/mcp", json={}, headers=foreign)).status_code in (403, 421)
