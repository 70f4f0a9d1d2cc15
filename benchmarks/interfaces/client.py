"""One user at every interface. A method waits for the whole reply, and says if it worked."""

import json
import re
from typing import Any
from uuid import uuid4

import httpx
from mcp_types import CLIENT_CAPABILITIES_META_KEY, PROTOCOL_VERSION_META_KEY
from websockets.sync.client import ClientConnection

from benchmarks.interfaces.inputs import Json

ENDED = re.compile(r'data-status="(?!live)')
MCP_HEADERS = {"Accept": "application/json, text/event-stream"}
MCP_VERSION = "2026-07-28"
MCP_META = {PROTOCOL_VERSION_META_KEY: MCP_VERSION, CLIENT_CAPABILITIES_META_KEY: {}}


def is_result(reply: Json) -> bool:
    return "data_age" in reply.get("structuredContent", {})


class Client:
    def __init__(self, http: httpx.Client, socket: ClientConnection) -> None:
        self.http, self.socket = http, socket

    def result(self, name: str, arguments: Json) -> Json:
        return self.http.post(f"/api/tools/{name}", json=arguments).raise_for_status().json()

    def rpc(self, method: str, **params: Any) -> Json:
        headers = MCP_HEADERS | {"MCP-Protocol-Version": MCP_VERSION, "Mcp-Method": method}
        headers |= {"Mcp-Name": params["name"]} if "name" in params else {}
        return self.post_rpc(method, params | {"_meta": MCP_META}, headers)

    def post_rpc(self, method: str, params: Json, headers: dict[str, str]) -> Json:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return self.http.post("/mcp", json=request, headers=headers).json().get("result", {})

    def health(self, name: str, given: object) -> bool:
        return self.http.get("/health").is_success

    def json_tool(self, name: str, arguments: Json) -> bool:
        return self.http.post(f"/api/tools/{name}", json=arguments).is_success

    def mcp_tool(self, name: str, arguments: Json) -> bool:
        return is_result(self.rpc("tools/call", name=name, arguments=arguments))

    def older_mcp_tool(self, name: str, arguments: Json) -> bool:
        """As clients of the 2025 protocol call it, which the SDK serves by another path."""
        params = {"name": name, "arguments": arguments}
        return is_result(self.post_rpc("tools/call", params, MCP_HEADERS))

    def page(self, name: str, text: str) -> bool:
        question = {"action": "ask", "question": f"/{name} {text}", "key": uuid4().hex}
        self.socket.send(json.dumps(question))
        frames = [self.socket.recv(60)]
        while not ENDED.search(frames[-1]):
            frames.append(self.socket.recv(60))
        return any('class="card"' in frame for frame in frames)

    def json_chat(self, name: str, text: str) -> bool:
        calls = self.http.post("/api/chat", json={"question": f"/{name} {text}"}).json()[
            "tool_calls"
        ]
        return any("data_age" in call["result"] for call in calls)

    def agui(self, name: str, text: str) -> bool:
        messages = [{"role": "user", "content": f"/{name} {text}"}]
        body = {"threadId": uuid4().hex, "runId": uuid4().hex, "messages": messages}
        return "data_age" in self.http.post("/agent/run", json=body).text

    def mcp_prompt(self, name: str, text: str) -> bool:
        return "data_age" in str(self.rpc("prompts/get", name=name, arguments={"text": text}))
