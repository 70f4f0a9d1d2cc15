"""Real Chromium on the real site, at the size of a small phone."""

import pytest
from django.conf import settings
from django.test import Client
from playwright.async_api import async_playwright, expect

from fpldata.connections import db_sync_to_async
from tests.needs import chromium_path

PHONE = {"width": 360, "height": 740}
TIMEOUT_MS = 15_000
expect.set_options(timeout=TIMEOUT_MS)


@db_sync_to_async
def session_of(user):
    client = Client()
    client.force_login(user)
    return client.session.session_key


@pytest.fixture(scope="session")
async def chromium():
    path = chromium_path()
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path)
        yield browser
        await browser.close()


@pytest.fixture
async def browser_of(chromium, site):
    """`await browser_of(user, **options)` is a blank page, signed in if there is a user.

    A script error, a breach of the CSP or a request to another origin fails the test.
    """
    contexts, faults = [], []

    async def open_page(user=None, **options):
        defaults = {"viewport": PHONE, "base_url": site, "timezone_id": "Europe/London"}
        # Playwright cannot intercept a request that a service worker makes.
        defaults["service_workers"] = "block"
        contexts.append(context := await chromium.new_context(**defaults | options))
        context.set_default_timeout(TIMEOUT_MS)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
        context.on("request", lambda r: r.url.startswith(f"{site}/") or faults.append(r.url))
        if user:
            cookie = {"name": settings.SESSION_COOKIE_NAME, "value": await session_of(user)}
            await context.add_cookies([cookie | {"url": site}])
        return await context.new_page()

    yield open_page
    for context in contexts:
        await context.close()
    assert faults == []


@pytest.fixture
async def page(demo, claude, alice, browser_of):
    """Alice's new chat, on the demo season."""
    page = await browser_of(alice)
    await page.goto("/")
    return page


async def send(page, question):
    await page.get_by_label("Your question").fill(question)
    await page.get_by_role("button", name="Send").click()


def last_turn(page, status="done"):
    return page.locator(f"#turns > .turn:last-child[data-status={status}]")
