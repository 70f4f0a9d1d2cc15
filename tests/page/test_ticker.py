from playwright.async_api import expect

from tests.plugins.browser import last_turn, send


async def test_the_tickers_clubs_and_gameweeks_stay_in_view_on_a_phone(page):
    await page.set_viewport_size({"width": 360, "height": 640})
    await send(page, "/fixtures next 12")
    box = last_turn(page).get_by_role("group", name="Fixtures by club")
    await box.scroll_into_view_if_needed()

    await box.evaluate("box => box.scrollTo(box.scrollWidth, box.scrollHeight)")

    await expect(box.locator("tbody td").first).not_to_be_in_viewport()
    await expect(box.locator("tbody th").last).to_be_in_viewport(ratio=0.9)
    await expect(box.locator("thead th").last).to_be_in_viewport(ratio=0.9)
