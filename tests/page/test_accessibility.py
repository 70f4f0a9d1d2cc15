"""axe-core on every page and every card, and nothing wider than a small phone."""

from pathlib import Path

import pytest
from playwright.async_api import expect

from accounts.models import User
from fpldata.connections import db_sync_to_async
from fpldata.demo.people import DEMO_ENTRY_ID
from fpldata.models import Refresh
from tests.needs import missing
from tests.page.chats import address_of, store_chat
from tests.page.gallery import every_card
from tests.plugins.browser import PHONE, last_turn, send
from tests.plugins.forecast import projected

AXE = Path(__file__).parents[1] / "clients/node_modules/axe-core/axe.min.js"
DESKTOP = {"width": 1280, "height": 800}
VIOLATIONS = """async () => {
  document.querySelector("#sidebar")?.getAnimations().forEach((slide) => slide.finish());
  // A change of theme fades in, and each fade that ends can start one in a child.
  const fades = () => document.getAnimations().filter((a) => a instanceof CSSTransition);
  while (fades().length) fades().forEach((fade) => fade.finish());
  const options = { resultTypes: ["violations"], preload: false };
  return (await axe.run(options)).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map((n) => `${id}: ${n.html} ${n.failureSummary}`));
}"""
TOO_WIDE = """() => [...document.querySelectorAll("html, .scroller, .card")]
  .filter((box) => box.scrollWidth > box.clientWidth + 1)
  .map((box) => `too wide: ${box.innerText.slice(0, 60)}`)"""


async def assert_accessible(page):
    """Light on a desktop, and dark on a phone."""
    if not AXE.exists():
        missing("Needs `npm install --prefix tests/clients`.")
    await page.evaluate(AXE.read_text())
    for scheme, viewport in (("light", DESKTOP), ("dark", PHONE)):
        await page.emulate_media(color_scheme=scheme)
        await page.set_viewport_size(viewport)
        assert await page.evaluate(VIOLATIONS) + await page.evaluate(TOO_WIDE) == [], page.url


async def test_the_way_in(browser_of, demo):
    page = await browser_of()
    for address in ("/nowhere/", "/accounts/password/reset/", "/accounts/signup/", "/"):
        await page.goto(address)
        await assert_accessible(page)
    await page.get_by_label("Email").fill("nobody@example.com")
    await page.get_by_label("Password").fill("wrong")
    await page.get_by_role("button", name="Sign in").click()
    await expect(page.get_by_role("alert")).to_be_visible()
    await assert_accessible(page)


async def test_every_page_and_each_state_of_the_chat(browser_of, alice, demo, claude, stars):
    page = await browser_of(alice)
    await page.goto("/")
    await page.get_by_role("button", name="Commands").click()
    await assert_accessible(page)
    table = "| Player | Goals |\n|---|--:|\n| One | 987 |"
    script = claude.will_say(f"# Keep\n\n{stars[0]} has 987 goals.\n\n{table}", hold_after=4)
    await send(page, f"Keep {stars[0]}?")
    await expect(page.locator(".answer h3")).to_be_visible()
    await assert_accessible(page)
    script.release()
    await last_turn(page).get_by_text("How I got this").click()
    await page.locator(".step summary").first.click()
    await page.locator(".unchecked").first.click()
    await assert_accessible(page)
    await page.get_by_label("Rename, export or delete").click()
    await page.get_by_text("Delete this chat").click()
    await assert_accessible(page)
    for address in (
        "/account/",
        "/account/alerts/",
        "/accounts/email/",
        "/accounts/password/change/",
        "/search/?q=k",
        "/forecast/",
    ):
        await page.goto(address)
        await assert_accessible(page)
    await page.evaluate("sidebar.showPopover()")
    await assert_accessible(page)


@pytest.fixture
async def gallery(alice, demo, publish, manager, solver):
    snapshot, now = projected("demo")
    calls = await every_card(await manager(publish(snapshot), now, alice, DEMO_ENTRY_ID))
    return (await db_sync_to_async(store_chat)(alice, {"trace": [vars(call) for call in calls]}))[0]


async def test_a_new_chat_with_the_deadline_card(browser_of, alice, demo, publish, manager, solver):
    snapshot, now = projected("demo")
    await manager(publish(snapshot), now, alice, DEMO_ENTRY_ID)
    page = await browser_of(alice)
    await page.goto("/")
    await expect(page.locator("#opening-card")).to_contain_text("Captain")
    await assert_accessible(page)


async def test_every_card(browser_of, alice, gallery):
    page = await browser_of(alice)
    await page.goto(address_of(gallery))
    await expect(page.locator(".card:visible")).to_have_count(len(gallery.trace))
    await page.locator(".card details").evaluate_all("all => all.forEach((d) => d.open = true)")
    await assert_accessible(page)


async def test_the_admin(browser_of, demo, answered, claude):
    claude.will_call("get_teams")
    claude.will_say("Twenty.")
    run = await answered("How many?")
    await db_sync_to_async(Refresh.objects.create)()
    await db_sync_to_async(User.objects.update)(is_staff=True, is_superuser=True)
    page = await browser_of(await db_sync_to_async(User.objects.get)())
    for address in (
        "",
        "chat/agentrun/?q=many",
        f"chat/agentrun/{run.pk}/change/",
        "accounts/dailyspend/",
        "fpldata/refresh/",
    ):
        assert (await page.goto(f"/admin/{address}")).ok
        await expect(page.locator("#user-tools")).to_be_visible()
        await assert_accessible(page)


async def test_swagger_draws_itself_under_the_csp(browser_of, demo):
    page = await browser_of()
    assert "default-src 'self'" in (await page.goto("/api/docs")).headers["content-security-policy"]
    await page.locator(".opblock-summary-control").first.click()
    await page.get_by_role("button", name="Try it out").click()
    await page.get_by_role("button", name="Execute").click()
    await expect(page.locator(".live-responses-table")).to_contain_text("401")
    await assert_accessible(page)
    await page.get_by_role("button", name="Authorize", exact=True).click()
    await assert_accessible(page)
