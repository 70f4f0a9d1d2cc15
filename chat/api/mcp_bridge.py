"""MCP on standard input and output, passed on to a running site's /mcp."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import httpx2
from mcp import Client, MCPError, types
from mcp.client.streamable_http import streamable_http_client
from mcp.server import Server
from mcp.server.stdio import stdio_server

from chat.api.mcp_server import INSTRUCTIONS

Result = TypeVar("Result")

TIMEOUT_SECONDS = 120
BAD_TOKEN = "FPL Chat refused FPLCHAT_TOKEN. Make a new token on its account page."


async def refuse_bad_token(response: httpx2.Response) -> None:
    if response.status_code == 401:
        raise MCPError(types.INVALID_REQUEST, BAD_TOKEN)


@dataclass(frozen=True)
class Bridge:
    url: str
    http: httpx2.AsyncClient

    async def forward(self, request: Callable[[Client], Awaitable[Result]]) -> Result:
        """Each request connects anew, so the site may start or restart after the desktop client."""
        transport = streamable_http_client(self.url, http_client=self.http)
        try:
            async with Client(transport, validate_tool_results=False) as site:
                return await request(site)
        except (MCPError, httpx2.HTTPError, ExceptionGroup) as error:
            raise self.explain(error) from None

    def explain(self, error: Exception) -> MCPError:
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, MCPError):
            return error
        advice = f"FPL Chat does not answer at {self.url}. Start it with `fplchat up`."
        return MCPError(types.INTERNAL_ERROR, advice)

    def build_server(self) -> Server[Any]:
        forward = self.forward
        return Server(
            "fplchat",
            title="FPL Chat",
            instructions=INSTRUCTIONS,
            on_list_tools=lambda *_: forward(Client.list_tools),
            on_list_prompts=lambda *_: forward(Client.list_prompts),
            on_list_resources=lambda *_: forward(Client.list_resources),
            on_list_resource_templates=lambda *_: forward(Client.list_resource_templates),
            on_call_tool=lambda _, p: forward(lambda site: site.call_tool(p.name, p.arguments)),
            on_get_prompt=lambda _, p: forward(lambda site: site.get_prompt(p.name, p.arguments)),
            on_read_resource=lambda _, p: forward(lambda site: site.read_resource(p.uri)),
        )


async def run_bridge(url: str, token: str) -> None:
    """Until standard input is closed."""
    http = httpx2.AsyncClient(
        headers={"Authorization": f"Bearer {token}"},
        timeout=TIMEOUT_SECONDS,
        event_hooks={"response": [refuse_bad_token]},
        trust_env=False,  # The token must not go to the machine's proxy.
    )
    server = Bridge(url, http).build_server()
    async with http, stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())
