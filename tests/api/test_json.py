from uuid import uuid4

import pytest
from django.core.asgi import get_asgi_application

from chat.tools.registry import all_tools
from fplchat.routing import build_application
from fpldata.demo.people import DEMO_ENTRY_ID


async def test_a_chat_reply_has_its_calls_by_iteration(api, claude, stars):
    claude.will_call("get_teams")
    claude.will_say("He is good.")
    reply = (await api.post("/api/chat", json={"question": f"who is {stars[0]}?"})).json()
    assert (reply["answer"], reply["iterations"], reply["status"]) == ("He is good.", 2, "done")
    calls = [(call["name"], call["iteration"]) for call in reply["tool_calls"]]
    assert (calls[0], calls[-1]) == (("get_players", 0), ("get_teams", 1))
    assert '"card"' not in str(reply).replace("'", '"')


async def test_without_a_model_the_look_ahead_still_answers(api, stars):
    reply = (await api.post("/api/chat", json={"question": f"who is {stars[0]}?"})).json()
    assert reply["tool_calls"][0]["result"]["players"]
    assert (reply["answer"], reply["iterations"]) == ("", 0)
    assert reply["tool_calls"][0]["shown"]
    assert "expected to score" in reply["tool_calls"][0]["verdict"]


async def test_a_statement_is_offered_and_background_is_not_shown(api, claude):
    await api.post("/api/chat", json={"question": f"/team {DEMO_ENTRY_ID}"})
    claude.will_say("Tap to save it.")
    reply = (await api.post("/api/chat", json={"question": "my bank is 3.7"})).json()
    assert [(call["name"], call["shown"]) for call in reply["tool_calls"]] == [("get_squad", False)]
    assert (reply["offers"][0]["arguments"], reply["offers"][0]["saves"]) == ({"bank": 3.7}, True)


async def test_a_repeat_is_the_same_reply_and_a_clash_is_refused(api, claude):
    claude.will_say("Once.")
    body = {"question": "hello", "idempotency_key": "k"}
    first, again = [await api.post("/api/chat", json=body) for _ in range(2)]
    assert first.content == again.content
    assert (await api.post("/api/chat", json=body | {"question": "other"})).status_code == 409


async def test_conversations_are_read_only_by_their_owner(api, program, stranger):
    body = {"question": "/table", "user": stranger.pk, "model": "other", "role": "system"}
    chat = (await api.post("/api/chat", json=body)).json()["conversation"]
    await api.post("/api/chat", json={"question": "/deadline", "conversation": chat})
    assert [c["id"] for c in (await api.get("/api/conversations")).json()] == [chat]
    turns = (await api.get(f"/api/conversations/{chat}")).json()["turns"]
    assert [turn["question"] for turn in turns] == ["/table", "/deadline"]

    other = await program(stranger)
    assert (await other.get("/api/conversations")).json() == []
    replies = [
        reply
        for pk in (chat, str(uuid4()))
        for reply in (
            await other.get(f"/api/conversations/{pk}"),
            await other.post("/api/chat", json={"question": "hi", "conversation": pk}),
        )
    ]
    assert {(r.status_code, r.text) for r in replies} == {(404, replies[0].text)}


async def test_every_route_needs_a_token(program, alice, async_client):
    await async_client.aforce_login(alice)
    anonymous = await program()
    anonymous.cookies.set("sessionid", async_client.cookies["sessionid"].value)
    paths = (await anonymous.get("/api/openapi.json")).json()["paths"]
    routes = [(method, path) for path in paths for method in paths[path]] + [("post", "/mcp")]
    assert len(routes) == len(all_tools()) + 6
    for method, path in routes:
        for headers in ({}, {"Authorization": "Bearer fplchat_wrong"}):
            address = path.replace("{conversation_id}", str(uuid4()))
            reply = await anonymous.request(method, address, headers=headers)
            scheme = reply.headers["WWW-Authenticate"].split()[0]
            assert (reply.status_code, scheme) == (401, "Bearer"), path


async def test_a_tools_body_is_its_arguments_and_its_reply_its_result(api, stars):
    reply = await api.post("/api/tools/get_players", json={"names": [stars[0], "Zzyzx Qwerty"]})
    [player] = reply.json()["players"]
    assert {"code", "price", "total_points"} <= set(player)
    assert "Zzyzx Qwerty" in reply.text
    assert len((await api.post("/api/tools/get_teams")).json()["teams"]) == 20


@pytest.mark.parametrize(
    ("path", "body", "status", "detail"),
    [
        ("/api/tools/get_players", b'{"names": 5}', 422, "names: Input should be a valid list"),
        ("/api/tools/get_players", b'{"nme": ["a"]}', 422, "The arguments are: names"),
        ("/api/tools/rank_players", b'{"position": 1}', 422, "position: Input should be 'GKP'"),
        ("/api/tools/get_players", b"[1]", 400, "a JSON object"),
        ("/api/tools/get_players", b'{"names": ["\xff"]}', 400, "a JSON object"),
        ("/api/tools/get_players", b'{"a":' + b"[" * 60_000, 400, "a JSON object"),
        ("/api/tools/get_players", b" " * 3_000_000, 413, "at most 65,536 bytes"),
        ("/api/tools/nothing", b"{}", 404, "get_players"),
        ("/api/chat", b"{}", 422, "question: Field required"),
        ("/api/chat", b'{"question": "hi", "conversation": 3}', 422, "conversation: "),
        ("/api/chat", b'{"question": "%s"}' % (b"x" * 4001), 422, "4000 characters"),
        ("/api/chat", b"{", 400, "Cannot parse"),
        ("/api/chat", b" " * 3_000_000, 413, "at most 65,536 bytes"),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_bad_input_is_refused_by_name(api, path, body, status, detail):
    reply = await api.post(path, content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == status
    assert detail in reply.json()["detail"]


async def test_rate_limits_say_when_to_come_back(api, settings):
    settings.RATE_LIMITS = dict.fromkeys(settings.RATE_LIMITS, 0)
    for path in ("/api/tools/get_teams", "/api/chat"):
        reply = await api.post(path, json={"question": "hi"})
        assert reply.status_code == 429
        assert 0 < int(reply.headers["Retry-After"]) <= 60


async def test_an_outage_at_fpl_is_not_blamed_on_the_request(api, replay, settings):
    replay().fault, settings.DEMO = "updating", False
    reply = await api.post("/api/tools/get_squad", json={"entry": 1001})
    assert (reply.status_code, reply.json()["detail"]) == (503, "FPL is updating the game.")
    assert int(reply.headers["Retry-After"]) > 0


async def test_swagger_loads_nothing_from_elsewhere(api):
    page = await api.get("/api/docs")
    assert "/static/ninja/swagger-ui-bundle.js" in page.text
    assert "://" not in page.text


@pytest.mark.parametrize("path", ["/agent/run", "/api/chat", "/mcp"])
async def test_cross_origin_use_is_off_until_origins_are_listed(program, settings, path):
    asking = {"Origin": "https://app.example", "Access-Control-Request-Method": "POST"}
    closed = await (await program()).options(path, headers=asking)
    assert "Access-Control-Allow-Origin" not in closed.headers
    settings.CORS_ORIGINS = ["https://app.example"]
    opened = await program(app=build_application(get_asgi_application()))
    allowed = (await opened.options(path, headers=asking)).headers
    assert allowed["Access-Control-Allow-Origin"] == "https://app.example"
    assert "Access-Control-Allow-Credentials" not in allowed
