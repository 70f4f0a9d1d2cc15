import asyncio
import json
import re

import pytest
from django.contrib.sessions.models import Session
from websockets.exceptions import ConnectionClosed, InvalidStatus

from accounts import sessions
from accounts.models import User
from chat.models import AgentRun, RunStatus
from chat.runs.follow import finished
from chat.runs.start import ask
from chat.web.consumers import SIGNED_OUT
from fpldata.connections import db_sync_to_async
from tests.page.chats import store_chat
from tests.plugins.claude import happened

only_run = db_sync_to_async(AgentRun.objects.get)


async def test_cards_come_before_the_first_word(socket_of, alice, claude, stars):
    script = claude.will_say("Pick the first.", hold_after=0)
    socket = await socket_of(alice)
    await socket.ask(f"Compare {stars[0]} and {stars[1]}")
    early = "".join(await socket.until('class="card"'))
    assert "Pick the" not in early
    script.release()
    assert "Pick the first." in (await socket.to_the_end())[-1]


async def test_a_frame_of_words_holds_only_the_answer_at_turn_1_and_turn_200(
    socket_of, alice, claude
):
    socket, sizes = await socket_of(alice), []
    long_chat = await db_sync_to_async(store_chat)(alice, *["Who?"] * 199)
    for held in ({}, {"conversation": long_chat[-1].conversation_id, "since": long_chat[-1].pk}):
        script = claude.will_say("Roll it over.", hold_after=1)
        await socket.ask("What now?", **held)
        frames = await socket.until("<p>Roll")
        script.release()
        await socket.to_the_end()
        assert sum(frame.count("<article") for frame in frames) == 1
        sizes.append(len(frames[-1]))
    assert sizes[0] == sizes[1] < 250


async def test_a_question_sent_twice_on_two_sockets_is_answered_once(socket_of, alice, claude):
    claude.will_say("Once.")
    sockets = [await socket_of(alice), await socket_of(alice)]
    await asyncio.gather(*(socket.ask("Well?", key="same") for socket in sockets))
    for socket in sockets:
        assert "Once." in (await socket.to_the_end())[-1]
    assert len(claude.requests) == 1
    await sockets[0].ask("Something else", key="same")
    assert "used for another question" in await sockets[0].refusal()


async def test_a_socket_follows_and_stops_a_run_of_another_process(socket_of, alice, claude):
    script = claude.will_say("Kept words. Never sent.", hold_after=2)
    run = await ask(alice, "Well?")
    socket = await socket_of(alice)
    await socket.send("sync", conversation=run.conversation_id)
    await socket.until("Kept words")
    await socket.send("stop", run=run.pk)
    await happened(script.hung_up)
    last = (await socket.to_the_end())[-1]
    assert 'data-status="stopped"' in last
    assert "<p>Kept words.</p>" in last
    await finished(run)


async def test_a_page_is_sent_only_what_it_has_missed(socket_of, alice):
    runs = await db_sync_to_async(store_chat)(
        alice, "Seen", {"question": "Edited", "replaced": True}, "Missed"
    )
    socket = await socket_of(alice)
    await socket.send("sync", conversation=runs[0].conversation_id, since=runs[1].pk)
    removal, missed, _status = await socket.until('id="status"')
    assert f'"#run-{runs[1].pk}" hx-swap="delete"' in removal
    assert "Missed" in missed


async def test_stop_has_a_limit_that_spares_the_run_being_read(socket_of, alice, claude, settings):
    claude.will_say("One two", hold_after=1)
    socket = await socket_of(alice)
    await socket.ask("Well?")
    await socket.until("One")
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"tool calls": 0}
    await socket.send("stop", run=(run := await only_run()).pk)
    assert 'data-status="stopped"' in (await socket.to_the_end())[-1]
    await socket.send("stop", run=run.pk)
    assert "Try again in" in await socket.refusal()


async def test_posted_owner_role_and_model_are_ignored(socket_of, alice, stranger, claude):
    claude.will_say("Hello.")
    socket = await socket_of(alice)
    await socket.ask("Hi", user=stranger.pk, user_id=stranger.pk, role="system", model="dearest")
    await socket.to_the_end()
    assert (await only_run()).user_id == alice.pk
    [request] = claude.requests
    assert request["model"] != "dearest"
    assert [message["role"] for message in request["messages"]] == ["user"]


async def test_bad_frames_are_refused_by_name_and_the_socket_goes_on(socket_of, alice, claude):
    question = {"action": "ask", "key": "k", "question": "Hi"}
    socket = await socket_of(alice)
    for frame, why in [
        (b"\xff\x00", "not as a binary frame"),
        ("{", "not understood"),
        ("[]", "Expected `object`"),
        ('{"action": "sync", "x": ' + "[" * 50_000, "not understood"),
        ("x" * 70_000, "64,000 characters"),
        ('{"action": "drop"}', "Invalid value 'drop'"),
        ('{"action": "stop", "run": 7}', r"\$.run"),
        (json.dumps(question | {"question": ["Hi"]}), r"\$.question"),
        (json.dumps(question | {"question": "\ud800"}), "not understood"),
        (json.dumps(question | {"question": " \0 "}), "empty"),
        (json.dumps(question | {"question": "x" * 4001}), "4,000 characters"),
        (json.dumps(question | {"key": "k" * 201}), "1 to 200"),
        (json.dumps(question | {"conversation": "1 OR 1"}), "Invalid UUID"),
    ]:
        await socket.connection.send(frame)
        assert re.search(why, await socket.refusal())
    claude.will_say("Still here.")
    await socket.ask("Hi")
    assert "Still here." in (await socket.to_the_end())[-1]


async def test_only_our_own_pages_may_open_a_socket(socket_of, alice, site):
    host, port = site.rsplit(":", 1)
    other_port, other_scheme = f"{host}:{int(port) + 1}", site.replace("http", "https")
    for origin in ("https://example.com", other_port, other_scheme, host, "null", None):
        with pytest.raises(InvalidStatus, match="403"):
            await socket_of(alice, origin=origin)
    with pytest.raises(InvalidStatus, match="403"):
        await socket_of(alice, path="/ws/other/")


async def test_a_public_site_takes_sockets_from_its_own_address_only(socket_of, alice, settings):
    settings.FPLCHAT_URL = "https://fpl.example.com"
    await socket_of(alice, origin="https://fpl.example.com")
    for origin in ("http://fpl.example.com", "https://fpl.example.com:8443", "https://example.com"):
        with pytest.raises(InvalidStatus, match="403"):
            await socket_of(alice, origin=origin)


def sign_out(user):
    Session.objects.all().delete()


def change_password(user):
    user.set_password("another long password")
    user.save()


def deactivate(user):
    User.objects.update(is_active=False)


@pytest.mark.parametrize("end_rights", [sign_out, change_password, deactivate])
async def test_a_socket_ends_with_its_rights(socket_of, alice, claude, monkeypatch, end_rights):
    monkeypatch.setattr(sessions, "CHECK_SECONDS", 0.05)
    script = claude.will_say("Before. After.", hold_after=1)
    receiving, sending = await socket_of(alice), await socket_of(alice)
    await receiving.ask("Well?")
    await receiving.until("Before")
    await db_sync_to_async(end_rights)(alice)
    await sending.ask("One more")
    assert await sending.close_code() == await receiving.close_code() == SIGNED_OUT
    script.release()
    with pytest.raises(ConnectionClosed):
        await receiving.next()
    assert (await finished(await only_run())).status == RunStatus.DONE


async def test_the_browser_sets_the_time_zone_until_the_user_does(socket_of, alice):
    socket = await socket_of(alice)

    async def zone_after(told):
        await socket.send("sync", time_zone=told)
        await socket.next()
        return (await db_sync_to_async(User.objects.get)()).time_zone

    assert await zone_after("Asia/Kolkata") == "Asia/Kolkata"
    assert await zone_after("../../etc/passwd") == "Asia/Kolkata"
    await db_sync_to_async(User.objects.update)(time_zone_chosen=True)
    assert await zone_after("Europe/Oslo") == "Asia/Kolkata"


async def test_a_sync_over_the_limit_is_refused_and_the_socket_carries_on(
    socket_of, alice, stranger, settings, monkeypatch
):
    monkeypatch.setattr("accounts.limits.WINDOW_SECONDS", 10**9)
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"tool calls": 1}
    first, second, theirs = (
        await socket_of(alice),
        await socket_of(alice),
        await socket_of(stranger),
    )
    for socket in (first, theirs):
        await socket.send("sync")
        assert 'id="status"' in await socket.next()
    await second.send("sync")
    assert "a minute. Try again in" in await second.refusal()
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"tool calls": 10}
    await second.send("sync")
    assert 'id="status"' in await second.next()
