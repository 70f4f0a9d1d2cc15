"""Calls with a token pass through MIDDLEWARE, as pages do."""

from django.core.asgi import get_asgi_application

from fplchat.routing import build_application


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
