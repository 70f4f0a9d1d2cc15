from playwright.async_api import expect

from tests.page.test_accessibility import assert_accessible
from tests.plugins.browser import last_turn, send


async def open_plan(browser_of, user):
    page = await browser_of(user)
    await page.goto("/plan/")
    await expect(page.locator("#summary")).to_be_visible()
    return page


async def test_taps_replan_in_place(browser_of, alice, chat, solver, star):
    page = await open_plan(browser_of, alice)
    await page.evaluate("window.sameDocument = true")
    outcome, his = page.locator("#outcome"), page.locator(".slot", has_text=star.name)
    await page.locator(".board-tabs").get_by_text("GW19").click()
    await expect(page.locator(".board-tabs [aria-current]")).to_contain_text("GW19")
    await page.locator("#gw19 .slot").first.click()
    await page.get_by_role("button", name="Benched").click()
    await expect(outcome).to_contain_text("15 minutes a match in GW19")
    await expect(page.locator("#gw19")).to_be_in_viewport(ratio=0.3)

    await his.first.click()
    await page.get_by_role("button", name="Sell now").dblclick()
    await expect(outcome).to_contain_text("Costs")
    await expect(his).to_have_count(0)
    await outcome.get_by_role("button", name="Undo").click()
    await expect(his.first).to_be_attached()

    await page.get_by_role("button", name="Buy a player").click()
    await page.get_by_label("Highest price").fill("4.2")
    await expect(page.locator("#found")).not_to_contain_text("£5.")
    await page.locator("#found button").first.click()
    await page.get_by_role("button", name="Buy", exact=True).click()
    await expect(page.locator("#view")).to_contain_text("by GW17")

    await page.get_by_label("A name for this plan").fill("Cheap")
    await page.keyboard.press("Enter")
    await expect(outcome).to_contain_text("Plan Cheap")
    await page.locator("#saved").evaluate("saved => saved.scrollIntoView()")
    await page.get_by_role("button", name="Follow plan Cheap").click()
    await expect(page.locator("#summary")).to_contain_text("Following plan Cheap")
    assert await page.evaluate("window.sameDocument")


async def test_the_page_and_each_sheet_are_accessible(browser_of, alice, chat, solver):
    page = await open_plan(browser_of, alice)
    await page.get_by_role("button", name="Save this plan").click()
    await expect(page.locator("#outcome")).to_contain_text("Plan A")
    await page.locator("#saved").evaluate("saved => saved.scrollIntoView()")
    await expect(page.locator(".saved-plans")).to_be_visible()
    await assert_accessible(page)
    await page.get_by_label("Dismiss").click()
    for opener, shown in (
        (page.locator(".slot"), "Minutes a match"),
        (page.get_by_role("button", name="Buy a player"), "By expected points"),
        (page.locator("#season .plan-row-button"), "Plan without it"),
        (page.get_by_role("button", name="Club", exact=True), "Ban them"),
        (page.get_by_role("button", name="Hits, bank, weeks"), "No hits"),
        (page.get_by_role("button", name="How sure?"), "How often each move wins"),
    ):
        await opener.first.click()
        await expect(page.locator("#sheet")).to_contain_text(shown, timeout=60_000)
        await assert_accessible(page)
        await page.get_by_role("button", name="Close", exact=True).click()


async def test_the_chat_opens_the_page_and_the_page_asks_the_chat(
    browser_of, alice, chat, solver, claude
):
    page = await browser_of(alice)
    await page.goto("/")
    await expect(page.locator("#opening-card").get_by_text("Open your plan")).to_be_visible()
    claude.will_say("Here it is.")
    await send(page, "/plan_gameweek")
    title = await last_turn(page).locator(".card h3").inner_text()
    await last_turn(page).get_by_role("link", name="Open your plan").click()
    await expect(page.locator("#summary h2")).to_have_text(title)
    claude.will_say("Because of the blank.")
    await page.get_by_role("button", name="Ask why").click()
    await expect(last_turn(page)).to_contain_text("Because of the blank.")
    await expect(last_turn(page).locator(".card h3")).to_have_text(title)
    await page.goto("/")
    await expect(page.locator("#welcome")).to_be_visible()
    await expect(page.locator("#sending")).to_be_hidden()
