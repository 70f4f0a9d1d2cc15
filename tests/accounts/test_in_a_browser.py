import httpx
import pytest
from playwright.async_api import expect

from accounts.models import User
from tests.plugins.users import PASSWORD

pytestmark = pytest.mark.usefixtures("transactional_db", "demo")


async def test_a_double_tap_on_sign_up_ends_in_the_chat(browser_of):
    page = await browser_of()
    await page.goto("/accounts/signup/")
    await page.get_by_label("Email").fill("new@example.com")
    await page.get_by_label("Password").fill(PASSWORD)
    sent = []

    async def lose_the_first_response(route):
        """As a second tap does. Chromium would otherwise be too quick to let one happen."""
        request = route.request
        headers = await request.all_headers()
        async with httpx.AsyncClient() as first_tap:
            sent.append(
                await first_tap.post(request.url, headers=headers, content=request.post_data)
            )
        await route.continue_()

    await page.route("**/signup/", lose_the_first_response)
    await page.get_by_role("button", name="Sign up").click()
    await expect(page.get_by_label("Your question")).to_be_visible()
    assert [response.status_code for response in sent] == [302]
    assert await User.objects.acount() == 1


async def test_the_browsers_time_zone_holds_as_soon_as_it_is_chosen(browser_of, alice):
    page = await browser_of(alice, timezone_id="America/Denver")
    await page.goto("/account/")
    for choice, zone in (("Asia/Kolkata", "Asia/Kolkata"), ("", "America/Denver")):
        await page.get_by_role("combobox", name="Time zone").select_option(choice)
        await page.get_by_role("button", name="Save").click()
        await expect(page.get_by_text(f"are in {zone} time")).to_be_visible()
