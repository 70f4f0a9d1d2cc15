import json
import struct

from playwright.async_api import expect

from fpldata.connections import db_sync_to_async
from tests.page.chats import store_chat

STORED = """async () => {
  const stored = [];
  for (const name of await caches.keys())
    for (const response of await (await caches.open(name)).matchAll())
      stored.push([new URL(response.url).pathname, await response.text()]);
  return stored;
}"""


def test_the_icons_are_pngs_of_the_sizes_that_the_manifest_states(settings):
    folder = settings.ASSETS_DIR / "static"
    icons = json.loads((folder / "manifest.json").read_text())["icons"]
    assert {"192x192", "512x512"} <= {icon["sizes"] for icon in icons}
    for icon in [*icons, {"src": "icons/apple-touch-icon.png", "sizes": "180x180"}]:
        kind, width, height = struct.unpack_from(">x3s12xII", (folder / icon["src"]).read_bytes())
        assert (kind, f"{width}x{height}") == (b"PNG", icon["sizes"])


async def test_offline_it_says_so_and_has_kept_nothing_private(demo, alice, browser_of):
    (run,) = await db_sync_to_async(store_chat)(alice, {"question": "zugzwang", "answer": "Yes."})
    page = await browser_of(alice, service_workers="allow")
    await page.goto("/")
    await page.evaluate("navigator.serviceWorker.ready")
    for address in ("/account/", f"/chats/{run.conversation_id}/"):
        assert (await page.goto(address)).from_service_worker

    stored = dict(await page.evaluate(STORED))
    assert {path for path in stored if not path.startswith("/static/")} == {
        "/offline/",
        "/styles.css",
    }
    assert not any(secret in stored["/offline/"] for secret in (alice.email, "zugzwang", "csrf"))

    await page.context.set_offline(True)
    await page.reload()
    await expect(page.get_by_role("heading", name="You’re offline")).to_be_visible()
    await expect(page.locator(".entrance")).to_have_css("display", "grid")
    await page.context.set_offline(False)
    await page.get_by_role("link", name="Try again").click()
    await expect(page.locator("#turns")).to_contain_text("zugzwang")
