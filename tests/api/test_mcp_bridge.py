"""`fplchat mcp`, launched as a desktop client launches it."""

import asyncio
import os
import sys

import pytest
from mcp import Client, MCPError, StdioServerParameters

from accounts.tokens import issue_token
from chat.api.access import TRUST_SECONDS
from chat.tools.registry import all_tools
from fpldata.connections import db_sync_to_async


def launch(url, token, mode="auto"):
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "fplchat", "mcp", f"--url={url}"],
        env=os.environ | {"FPLCHAT_TOKEN": token},
    )
    return Client(command, mode=mode)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_tools_prompts_resources_and_refusals_pass_through(site, demo, alice, mode):
    async with launch(site, await db_sync_to_async(issue_token)(alice, "Desktop"), mode) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == list(all_tools())
        assert len((await client.call_tool("get_teams")).structured_content["teams"]) == 20
        assert (await client.call_tool("get_players", {"name": "x"})).is_error
        assert (await client.get_prompt("fixtures")).messages
        assert "next_deadline" in (await client.read_resource("fpl://gameweek")).contents[0].text
        with pytest.raises(MCPError, match="The prompts are"):
            await client.get_prompt("nothing")

        await db_sync_to_async(alice.tokens.all().delete)()
        await asyncio.sleep(TRUST_SECONDS)
        with pytest.raises(MCPError, match="refused FPLCHAT_TOKEN"):
            await client.call_tool("get_teams")


@pytest.mark.slow
async def test_it_says_when_the_site_is_not_running(settings):
    async with launch(settings.ANTHROPIC_BASE_URL, "token") as client:  # Nothing listens there.
        with pytest.raises(MCPError, match="Start it with `fplchat up`"):
            await client.list_tools()
