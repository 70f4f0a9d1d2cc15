from playwright.async_api import expect

from tests.plugins.browser import send


async def test_the_page_says_that_the_model_is_thinking_until_its_first_word(page, claude):
    claude.will(calls=[("get_gameweek", {})])
    silent = claude.will_say("One two", hold_after=0, word_seconds=1)
    await send(page, "hello")
    await expect(page.get_by_text("Thinking…")).to_be_visible()
    silent.release()
    await expect(page.locator(".answer")).to_contain_text("One")
    await expect(page.get_by_text("Thinking…")).to_be_hidden()
