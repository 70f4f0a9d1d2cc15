from datetime import timedelta

from django.utils import timezone
from playwright.async_api import expect

from chat.models import AgentRun
from chat.tools.calls import Call
from fpldata.connections import sync_redis
from fpldata.demo.calendar import IN_PLAY
from fpldata.demo.people import DEMO_ENTRY_ID
from fpldata.managers.cache import cache_of
from tests.page.chats import store_chat
from tests.plugins.browser import last_turn, send


async def test_a_live_card_updates_in_place_until_the_matches_end(
    browser_of, alice, demo_at, claude
):
    demo_at(IN_PLAY)
    claude.will_call("get_points", entry=DEMO_ENTRY_ID)
    claude.will_say("Going well.")
    page = await browser_of(alice)
    await page.clock.install()
    await page.goto("/")
    await send(page, "And that team?")
    card = last_turn(page).locator(".card:visible")
    await card.locator("summary").first.click()
    points = await card.locator(".card-figure").inner_text()

    sync_redis().flushdb()  # What we hold of FPL's pages has aged.
    cache_of.cache_clear()
    demo_at(IN_PLAY + timedelta(days=4))
    await page.clock.fast_forward(20_000)
    await expect(card).not_to_have_attribute("data-live", "")
    await expect(card.locator(".card-figure")).not_to_have_text(points, use_inner_text=True)
    await expect(card.locator("details").first).to_have_attribute("open", "")
    assert len(claude.requests) == 2


def test_only_a_recent_live_card_that_writes_nothing_is_looked_up_again(signed_in, alice, settings):
    def status_of(name, *, live=True, hours_old=0, place=0):
        call = Call(name, {"entry": DEMO_ENTRY_ID}, result={"card": {"live": live}})
        [run] = store_chat(alice, {"trace": [vars(call)]})
        AgentRun.objects.update(created_at=timezone.now() - timedelta(hours=hours_old))
        return signed_in.get(f"/runs/{run.pk}/cards/{place}/").status_code

    assert status_of("get_points") == 200
    assert status_of("get_points", live=False) == status_of("get_points", hours_old=13) == 404
    assert status_of("get_points", place=1) == status_of("unlink_team") == 404
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"tool calls": 0}
    assert status_of("get_points") == 204
