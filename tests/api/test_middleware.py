"""Calls with a token have the same guards as pages."""

import asyncio

from django.core.asgi import get_asgi_application

from accounts.tokens import issue_token
from chat.api.tool_transport import ToolApplication
from fplchat.routing import build_application
from fpldata.connections import db_sync_to_async


async def test_a_call_is_refused_for_a_host_that_is_not_ours(api):
    reply = await api.post("/api/tools/get_teams", headers={"Host": "elsewhere.example"})
    assert reply.status_code == 400


async def test_every_reply_has_the_security_headers_and_no_cookie(api):
    for path, status in [("/api/tools/get_teams", 200), ("/api/nothing", 404)]:
        reply = await api.post(path)
        assert (reply.status_code, reply.headers["X-Content-Type-Options"]) == (status, "nosniff")
        assert reply.headers["X-Frame-Options"] == "DENY"
        assert not reply.cookies


async def test_a_public_site_answers_only_over_https(program, alice, demo, settings):
    settings.SECURE_SSL_REDIRECT, settings.SECURE_HSTS_SECONDS = True, 60
    api = await program(alice, build_application(get_asgi_application()))
    assert (await api.post("/api/tools/get_teams")).status_code == 301
    reply = await api.post("https://localhost/api/tools/get_teams")
    assert (reply.status_code, reply.headers["Strict-Transport-Security"]) == (200, "max-age=60")


async def test_a_tool_call_has_the_headers_of_a_call_that_passes_through_all_middleware(api):
    tool, chats = await api.post("/api/tools/get_teams"), await api.get("/api/conversations")
    assert "Content-Security-Policy" in chats.headers
    about_the_body = {"content-length", "content-type"}
    for name in chats.headers.keys() - about_the_body:
        assert tool.headers[name] == chats.headers[name]


async def test_a_tool_call_ends_when_its_caller_leaves(alice, demo, monkeypatch):
    started, ended = asyncio.Event(), asyncio.Event()

    async def wait_for_ever(ctx, call):
        started.set()
        try:
            await asyncio.Event().wait()
        finally:
            ended.set()

    monkeypatch.setattr("chat.api.tools.call_tool", wait_for_ever)
    token = await db_sync_to_async(issue_token)(alice, "Test")
    headers = [(b"host", b"localhost"), (b"authorization", f"Bearer {token}".encode())]
    scope = {"type": "http", "method": "POST", "path": "/api/tools/get_teams", "headers": headers}
    received, sent = asyncio.Queue(), asyncio.Queue()
    received.put_nowait({"type": "http.request"})
    serving = asyncio.create_task(ToolApplication()(scope, received.get, sent.put))
    await started.wait()
    received.put_nowait({"type": "http.disconnect"})
    await asyncio.gather(serving, ended.wait())
    assert sent.empty()
