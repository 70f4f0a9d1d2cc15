"""Setting alerts by tool, by command and on the page."""

import asyncio
import json
import re
import runpy
from datetime import time

import pytest
from playwright.async_api import expect

from accounts.alerts.channels.push import derive_public_key
from accounts.alerts.quiet_hours import parse_quiet_hours
from accounts.alerts.tasks import send_alerts
from accounts.models import Alert, Subscriber
from chat.commands.registry import parse_command
from chat.models import AgentRun
from chat.tools.registry import ToolError
from fplchat.settings import alerts as alert_settings
from fplchat.settings import deployment
from fpldata.connections import db_sync_to_async
from fpldata.parsing.cursor import ParseError
from tests.alerts.conftest import INJURED, run_worker
from tests.plugins.browser import last_turn
from tests.plugins.recordings import recorded
from tests.plugins.tools import card_html

# No test can reach the system's notifications, so the tap's event is made in the worker.
TAP_MUTE = """async () => {
  let notification, work;
  for (let tries = 0; !notification && tries < 300; tries++) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    [notification] = await registration.getNotifications();
  }
  const tap = new NotificationEvent("notificationclick", { notification, action: "mute" });
  tap.waitUntil = (promise) => (work = promise);
  dispatchEvent(tap);
  await work;
  return notification.title;
}"""
READINGS = {
    "/alerts ntfy": {"channel": "ntfy"},
    "/alerts by E-mail please": {"channel": "email"},
    "/alerts off": {"mute": True},
    "/alerts unmute": {"mute": False},
    "/alerts send me a test": {"test": True},
    "/alerts rivals on prices off": {"on": ["rivals"], "off": ["prices"]},
    "/alerts no prices or fixtures but my final score": {
        "on": ["score"],
        "off": ["prices", "fixtures"],
    },
    "/alerts turn off email": {"off": ["email"]},
    "/alerts ntfy, stop price alerts": {"channel": "ntfy", "off": ["prices"]},
    "/alerts quiet 11pm-7am": {"quiet_hours": "11pm-7am"},
    "/alerts don't ping me between 22:30 and 07:00": {"quiet_hours": "22:30 and 07:00"},
    "/alerts no quiet hours": {"quiet_hours": "off"},
    "/alerts a day and 30 mins before the deadline": {
        "remind_hours": [24, 0.5],
        "on": ["deadline"],
    },
    "/alerts remind me 1.5h before": {"remind_hours": [1.5]},
    "/alerts ping me if anyone in plan A is flagged": {"on": ["news"]},
    "/alerts tell me if Saka is injured": {"watch": ["Saka"]},
    "/alerts no more news about Saka": {"unwatch": ["Saka"]},
    "/watch saka, van dijk": {"watch": ["saka", "van dijk"]},
    "/unwatch Saka": {"unwatch": ["Saka"]},
}


@pytest.mark.parametrize("typed", READINGS)
def test_a_command_is_read_as_meant(toolbox, typed):
    command, text = parse_command(typed)
    [call] = command.calls(toolbox(*recorded()).ctx, text)
    assert (call.name, call.arguments) == ("set_alerts", READINGS[typed])


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("push", "Alerts page"),
        ("5 minutes before", "too low"),
        ("every other week", "not understood"),
    ],
)
def test_a_command_that_cannot_be_done_says_why(toolbox, text, advice):
    with pytest.raises(ToolError, match=advice):
        parse_command("/alerts")[0].calls(toolbox(*recorded()).ctx, text)


def test_quiet_hours_as_people_type_them():
    for text in ("23:00-07:00", "11 PM – 7am", "11 to 7", "2300-0700", "23 until 7.00"):
        assert parse_quiet_hours(text) == (time(23), time(7)), text
    assert parse_quiet_hours("midnight-8") == parse_quiet_hours("12-8") == (time(0), time(8))
    for text in ("9 to 17", "9am-5", "9-5pm"):
        assert parse_quiet_hours(text) == (time(9), time(17)), text
    assert parse_quiet_hours("2-5pm") == (time(14), time(17))
    assert parse_quiet_hours("10pm-7") == parse_quiet_hours("10-7am") == (time(22), time(7))
    with pytest.raises(ParseError, match="23:00-07:00"):
        parse_quiet_hours("25-7")


def test_reading_alerts_shows_the_topic_to_the_user_and_to_no_program(listener):
    topic = Subscriber.objects.get().channels.get().address
    call = listener.use_tools(lambda tools: tools.call("get_alerts"))
    assert topic in card_html(call)
    assert topic not in call.text


def test_ntfy_gives_a_topic_of_the_users_own_which_a_repeat_keeps(owner, stranger, ntfy):
    assert owner.facts("get_alerts")["channels"] == []
    first, again = (owner.facts("set_alerts", channel="ntfy") for _ in range(2))
    assert re.fullmatch(r"fpl-[0-9a-f]{24}", first["topic"])
    assert (again, first["off"]) == (first, ["rivals", "score"])
    owner.user = stranger
    assert owner.facts("set_alerts", channel="ntfy")["topic"] != first["topic"]


def test_the_demo_has_no_ntfy_server_unless_one_is_named(monkeypatch):
    monkeypatch.setattr(deployment, "DEMO", True)
    monkeypatch.delenv("FPLCHAT_NTFY_URL")
    assert runpy.run_path(alert_settings.__file__)["NTFY_URL"] == ""


def test_a_refusal_changes_nothing(owner, settings):
    settings.NTFY_URL = ""
    for arguments, advice in [
        ({"channel": "ntfy"}, "FPLCHAT_NTFY_URL"),
        ({"test": True}, "Pick a channel"),
        ({"channel": "app", "watch": ["Nobody Atall"]}, "is not in the"),
    ]:
        call = owner.use_tools(
            lambda tools, given=arguments: tools.call("set_alerts", mute=True, **given)
        )
        assert advice in call.error
    assert not Subscriber.objects.exists()


def test_an_alert_is_its_owners_alone(owner, stranger, client):
    owner.facts("set_alerts", channel="app", test=True)
    assert owner.facts("get_alerts")["latest"][0]["title"].startswith("Test from")
    client.force_login(stranger)
    assert client.get(f"/alerts/{Alert.objects.get().pk}/").status_code == 404
    assert "Test from" not in client.get("/account/alerts/").text


async def test_on_a_phone_from_the_account_page_to_an_alerts_card(
    owner, game, ntfy, claude, browser_of
):
    page, player = await browser_of(owner.user), owner.unowned
    await page.goto("/account/")
    await page.get_by_role("link", name="Your alerts").click()
    await page.get_by_role("button", name="Turn on ntfy").click()
    await page.get_by_label("30 min").check()
    await page.get_by_label("Tonight’s prices").uncheck()
    await page.get_by_role("button", name="Save").click()
    await page.get_by_label("Players to watch").fill(f"{player.first_name} {player.second_name}")
    await page.get_by_role("button", name="Watch", exact=True).click()
    await expect(page.get_by_role("button", name=f"Remove {player.name}")).to_be_visible()
    chosen = await db_sync_to_async(Subscriber.objects.get)()
    assert (chosen.reminder_minutes, "prices" in chosen.kinds) == ([1440, 120, 30], False)
    await db_sync_to_async(game.refresh)({player.id: INJURED})
    await db_sync_to_async(run_worker)()
    await expect(page.locator("#topic")).to_have_text(ntfy.messages[0]["topic"])
    for _ in range(2):
        await page.goto("/account/alerts/")
        await page.get_by_role("link", name=f"{player.name} is out").click()
        await expect(last_turn(page).locator(".card")).to_contain_text("Hamstring injury")
    assert (await db_sync_to_async(AgentRun.objects.count)(), claude.requests) == (1, [])


async def test_a_push_is_shown_by_the_service_worker_and_its_button_mutes(
    owner, push_service, browser_of, site
):
    """Chromium would subscribe with Google, so that one call is given our service's answer."""
    browser = push_service.subscribe(derive_public_key())
    fields = browser.fields
    subscription = json.dumps({"endpoint": fields.pop("endpoint"), "keys": fields})
    page = await browser_of(owner.user, permissions=["notifications"], service_workers="allow")
    await page.add_init_script(
        f"PushManager.prototype.subscribe = async () => ({{ toJSON: () => ({subscription}) }})"
    )
    await page.goto("/account/alerts/")
    await page.get_by_role("button", name="Turn on in this browser").click()
    await expect(page.get_by_text("On in 1 browser.")).to_be_visible()
    await page.get_by_role("button", name="Send a test").click()
    await expect(page.get_by_role("link", name="Test from FPL Chat")).to_be_visible()
    await db_sync_to_async(send_alerts)()

    devtools, updates = await page.context.new_cdp_session(page), asyncio.Queue()
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda update: updates.put_nowait(update)
    )
    await devtools.send("ServiceWorker.enable")
    while not (registrations := (await updates.get())["registrations"]):
        pass
    push = {
        "registrationId": registrations[0]["registrationId"],
        "data": json.dumps(browser.messages[0]),
    }
    await devtools.send("ServiceWorker.deliverPushMessage", push | {"origin": site})
    [worker] = page.context.service_workers
    title = await worker.evaluate(TAP_MUTE)
    assert title.startswith("Test from FPL Chat")
    assert (await db_sync_to_async(Subscriber.objects.get)()).muted
