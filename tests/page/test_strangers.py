"""Every route and socket action, tried on Alice's things by a stranger and by nobody.

A new route fails the first test until it is listed here.
"""

import re
from dataclasses import dataclass
from typing import get_args
from uuid import uuid4

import pytest
from django.test import Client
from django.urls import get_resolver, reverse

from accounts.alerts.preferences import AlertChanges, change_alerts
from accounts.models import Alert, ApiToken
from accounts.tokens import issue_token
from chat.models import AgentRun, Conversation, RunStatus
from chat.runs.follow import finished
from chat.runs.start import ask
from chat.tools.calls import Call
from chat.web.consumers import SIGNED_OUT
from chat.web.page.actions import decoder
from fpldata.connections import db_sync_to_async
from tests.page.chats import store_chat
from tests.plugins.claude import happened
from tests.plugins.demo import demo_snapshot

SECRET = "zugzwang"

# Open to all. They hold nothing of any user's.
PUBLIC = {"stylesheet", "health", "ready", "api:openapi-json", "api:openapi-view"}
PUBLIC |= {"service_worker", "offline"}
# allauth's. They act on the asker, or on whoever holds the key in a link that we mailed.
SIGNING_IN = {
    f"account_{name}"
    for name in (
        *("login", "logout", "signup", "inactive", "confirm_login_code", "reauthenticate"),
        *("request_reauthentication_code", "confirm_reauthentication_code"),
        *("email", "email_verification_sent", "confirm_email"),
        *("change_password", "set_password", "reset_password", "reset_password_done"),
        *("reset_password_from_key", "reset_password_from_key_done"),
    )
} | {"join"}
OPERATORS = {"metrics"}
HIDDEN_BY_THE_CHAT = {"api:api-root"}
# The address names a thing of Alice's, and so is not found. By method.
HERS = {
    "conversation": "GET",
    "earlier_turns": "GET",
    "conversation_options": "GET",
    "export_markdown": "GET",
    "export_json": "GET",
    "trace": "GET",
    "live_card": "GET",
    "rename_conversation": "POST",
    "delete_conversation": "POST",
    "rate": "POST",
}
# They show or change the asker's own things, whoever is named in the request.
OWN = {
    "new_conversation": "GET",
    "deadline_card": "GET",
    "older_conversations": "GET",
    "search": "GET",
    **dict.fromkeys(("plan", "plan_solved", "plan_saved", "plan_search", "plan_player"), "GET"),
    **dict.fromkeys(("plan_chip", "plan_clubs", "plan_limits"), "GET"),
    **dict.fromkeys(("plan_certainty", "plan_certainty_events"), "GET"),
    "plan_change": "POST",
    "projections": "GET",
    "remove_projections": "POST",
    "forecast_record": "GET",
    "account": "GET",
    "export_everything": "GET",
    "link_team": "POST",
    "unlink_team": "POST",
    "set_time_zone": "POST",
    "create_token": "POST",
    "revoke_token": "POST",
    "ask_consent": "GET",
    "answer_consent": "POST",
    "revoke_grant": "POST",
    "delete_account": "POST",
    "resend_confirmation": "POST",
}
# They take a token. By method, and what a stranger's token gets.
API = {
    "api:chat": ("POST", 404),
    "api:conversation": ("GET", 404),
    "api:conversations": ("GET", 200),
    "api:tool": ("POST", 422),
    "api:upload": ("POST", 400),
    "api:run_agent": ("POST", 200),
}
HERS |= {"open_alert": "GET"}
OWN |= {"alerts": "GET"} | dict.fromkeys(
    ["change_alerts", "save_alert_choices", "subscribe_browser"], "POST"
)
PUBLIC |= {"calendar"}
SIGNING_IN |= {"mute_alerts", "unsubscribe"}  # By the key in an alert's link.
PAGES = HERS | OWN


def routes(patterns=None, prefix="", namespace=""):
    """Each route's name, and its pattern."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        pattern = prefix + str(entry.pattern)
        if hasattr(entry, "url_patterns"):
            inner = f"{entry.namespace}:" if entry.namespace else namespace
            yield from routes(entry.url_patterns, pattern, inner)
        else:
            yield f"{namespace}{entry.name}", pattern


@dataclass
class Things:
    run: AgentRun
    token: ApiToken
    alert: Alert

    def address(self, name):
        values = {"conversation_id": self.run.conversation_id, "run_id": self.run.pk}
        values |= {"token_id": self.token.pk, "index": 0, "name": "get_players"}
        values |= {"key": "guessed", "uidb36": self.run.user_id, "url": "guessed/", "id": 1}
        values |= {"code": "guessed", "grant_id": 1}
        values |= {"object_id": self.run.pk, "content_type_id": 1, "app_label": "chat"}
        values |= {"alert_id": self.alert.pk}
        values |= {"player_code": demo_snapshot().season.players[0].code, "chip": "3xc"}
        wanted = re.findall(r"<(?:\w+:)?(\w+)>", dict(routes())[name])
        return reverse(name, kwargs={key: values[key] for key in wanted})

    def request(self, client, name, method, **options):
        """With every field that any route reads, each naming something of Alice's."""
        chat = str(self.run.conversation_id)
        fields = {"title": "Mine now", "rating": -1, "name": "x", "password": "x", "team": "x"}
        fields |= {"user": self.run.user_id, "q": SECRET[:-1], "conversation": chat}
        fields |= {"question": "What did I ask?", "threadId": chat, "runId": self.run.key}
        if name == "earlier_turns":
            fields["before"] = self.run.pk
        if name == "plan_change":
            fields |= {"change": "undo", "key": uuid4(), "turn": self.run.turn_id}
        if name in API and method == "POST":
            fields["messages"] = [{"role": "user", "content": "What did I ask?"}]
            options["content_type"] = "application/json"
        return getattr(client, method.lower())(self.address(name), fields, **options)


@pytest.fixture
def things(alice, demo):
    call = Call(
        "get_players", {"names": [SECRET]}, result={"card": {"live": True}, "stage": "in play"}
    )
    turn = {"question": SECRET, "answer": SECRET, "trace": [vars(call)]}
    issue_token(alice, SECRET)
    change_alerts(alice, AlertChanges(add_channel="app", test=True))
    Alert.objects.update(body=SECRET)
    return Things(store_chat(alice, turn, title=SECRET)[0], alice.tokens.get(), Alert.objects.get())


def everything_of(user):
    models = (Conversation, AgentRun, ApiToken)
    return [list(model.objects.filter(user=user).values()) for model in models]


async def text_of(response):
    if response.streaming:
        return b"".join([part async for part in response.streaming_content]).decode()
    return response.text


def test_every_route_is_listed():
    """The admin's are all tried below, without a list."""
    ours = {name for name, _ in routes() if not name.startswith("admin:")}
    assert ours == SIGNING_IN | PUBLIC | OPERATORS | HIDDEN_BY_THE_CHAT | PAGES.keys() | API.keys()


def test_alice_reaches_what_the_sweep_aims_at(things, client, alice):
    client.force_login(alice)
    for name in sorted(HERS, key=lambda name: name == "delete_conversation"):
        assert things.request(client, name, HERS[name]).status_code < 400, name


@pytest.mark.parametrize("is_superuser", [False, True])
async def test_a_stranger_sees_and_changes_nothing(
    things, alice, stranger, async_client, is_superuser
):
    stranger.is_staff = stranger.is_superuser = is_superuser
    await db_sync_to_async(stranger.save)()
    await async_client.aforce_login(stranger)
    before = await db_sync_to_async(everything_of)(alice)
    for name, method in PAGES.items():
        response = await things.request(async_client, name, method)
        assert response.status_code in ({404} if name in HERS else {200, 302}), name
        assert SECRET not in await text_of(response), name
    assert await db_sync_to_async(everything_of)(alice) == before


async def test_a_strangers_token_sees_and_changes_nothing(things, alice, stranger, async_client):
    headers = {"Authorization": f"Bearer {await db_sync_to_async(issue_token)(stranger, 'Script')}"}
    before = await db_sync_to_async(everything_of)(alice)
    for name, (method, status) in API.items():
        response = await things.request(async_client, name, method, headers=headers)
        assert response.status_code == status, name
        assert SECRET not in await text_of(response), name
    assert await db_sync_to_async(everything_of)(alice) == before


def test_nobody_is_sent_to_sign_in(things, client):
    for name, method in PAGES.items():
        assert things.request(client, name, method).url.startswith("/accounts/login/"), name
    for name in PUBLIC:
        response = client.get(things.address(name))
        assert (response.status_code, SECRET in response.text) == (200, False), name
    for name in OPERATORS:
        assert client.get(things.address(name)).status_code in {401, 403, 404}, name


def test_a_sign_in_cookie_opens_no_api(things, client, alice):
    client.force_login(alice)
    for name, (method, _) in API.items():
        assert things.request(client, name, method).status_code == 401, name


async def test_mcp_needs_a_token_and_has_no_chats(things, program, stranger):
    listing = {"jsonrpc": "2.0", "id": 1, "method": "resources/list"}
    headers = {"Accept": "application/json, text/event-stream"}
    for user, status in ((None, 401), (stranger, 200)):
        response = await (await program(user)).post("/mcp", json=listing, headers=headers)
        assert (response.status_code, SECRET in response.text) == (status, False)


def test_the_sign_in_pages_show_nothing_of_hers(things, client, alice, stranger):
    for name in SIGNING_IN:
        assert alice.email not in client.get(things.address(name), follow=True).text, name
    client.force_login(stranger)
    for name in SIGNING_IN:
        assert alice.email not in client.get(things.address(name), follow=True).text, name


def test_the_admin_is_closed_to_all_but_staff(things, client, stranger):
    names = {name for name, _ in routes() if name.startswith("admin:")}
    assert "admin:chat_agentrun_change" in names
    addresses = [things.address(n) for n in names - {"admin:None", "admin:login", "admin:logout"}]
    for _ in ("signed out", "signed in"):
        for address in addresses:
            assert client.get(address).url.startswith("/admin/login/"), address
        client.force_login(stranger)
    assert client.get("/admin/login/").status_code == 403


def test_a_write_needs_post_and_a_csrf_token(things, alice):
    foreign_page = Client(enforce_csrf_checks=True)
    foreign_page.force_login(alice)
    before = everything_of(alice)
    for name in [name for name, method in PAGES.items() if method == "POST"]:
        assert things.request(foreign_page, name, "GET").status_code == 405, name
        assert things.request(foreign_page, name, "POST").status_code == 403, name
    assert everything_of(alice) == before


async def test_no_socket_action_reaches_anothers_run(socket_of, alice, stranger, claude):
    script = claude.will_say(f"{SECRET} and more", hold_after=1)
    run = await ask(alice, SECRET)
    await happened(script.holding)
    chat, question = run.conversation_id, {"question": "Hi", "key": uuid4().hex}
    attempts = [
        ("sync", {"conversation": chat, "since": run.pk, "unfinished": True}),
        ("ask", {"conversation": chat, **question}),
        ("ask", {"replaces": run.pk, **question}),
        ("stop", {"run": run.pk}),
    ]
    actions = {action.__struct_config__.tag for action in get_args(decoder.type)}
    assert actions == {action for action, _ in attempts}
    socket = await socket_of(stranger)
    for action, fields in attempts:
        await socket.send(action, **fields)
        assert SECRET not in await socket.refusal()
    assert await (await socket_of(None)).close_code() == SIGNED_OUT
    script.release()
    ended = await finished(run)
    assert (ended.status, ended.replaced) == (RunStatus.DONE, False)
    assert await db_sync_to_async(Conversation.objects.count)() == 1
