"""The composer, and the buttons round an answer, in Chromium."""

from playwright.async_api import expect

from chat.models import AgentRun
from fpldata.connections import db_sync_to_async
from fpldata.demo.calendar import BEFORE_DEADLINE
from fpldata.demo.people import DEMO_ENTRY_ID
from tests.page.chats import address_of, store_chat
from tests.plugins.browser import last_turn, send


async def test_enter_sends_but_not_with_shift_or_in_a_composition(page, claude):
    claude.will_say("Yes.")
    box = page.get_by_label("Your question")
    await box.fill("三笘")
    await box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    await box.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    await box.press("Shift+Enter")
    await box.press_sequentially("ok?")
    await expect(box).to_have_value("三笘\nok?")
    await box.press("Enter")
    await expect(last_turn(page).locator(".question")).to_have_text("三笘 ok?")
    await expect(box).to_have_value("")


async def test_on_a_touch_screen_enter_is_a_new_line_and_a_draft_is_kept(browser_of, alice, demo):
    page = await browser_of(alice, has_touch=True, is_mobile=True)
    await page.goto("/")
    await page.get_by_label("Your question").press_sequentially("a\nb")
    await page.reload()
    await expect(page.get_by_label("Your question")).to_have_value("a\nb")
    await expect(page.locator("#turns > .turn")).to_have_count(0)


async def test_the_slash_menu_narrows_and_runs_a_command_with_no_model(page, claude):
    box = page.get_by_label("Your question")
    await box.press_sequentially("/TEAM-b")
    await expect(page.get_by_role("option")).to_have_count(1)
    await box.press("Tab")
    await expect(box).to_have_value("/team_briefing ")
    await expect(box).to_have_accessible_description("/team_briefing <club>")
    await box.fill("")
    await page.get_by_role("button", name="Commands").click()
    await page.get_by_role("option", name="/table").click()
    await expect(last_turn(page).locator(".card table")).to_be_visible()
    assert claude.requests == []


async def test_a_follow_up_is_offered_under_the_last_turn_only(page, claude, stars):
    claude.will_say("No.")
    await send(page, f"/player {stars[0]}")
    await page.get_by_role("button", name="price about to change").click()
    await expect(last_turn(page).locator(".answer")).to_have_text("No.")
    await expect(page.locator(".turn .prompts").first).to_be_hidden()


async def test_a_refused_question_comes_back_to_the_box_with_the_reason(page, settings):
    await send(page, "x" * 4001)
    await expect(page.get_by_role("alert")).to_contain_text("4,000 characters; this has 4,001")
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"questions": 0}
    await send(page, "Well?")
    await expect(page.get_by_role("alert")).to_contain_text("Try again in")
    await expect(page.get_by_label("Your question")).to_have_value("Well?")


async def test_a_page_that_may_not_catch_up_says_so_and_recovers_on_the_same_socket(
    browser_of, alice, demo, settings
):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"tool calls": 0}
    page, sockets = await browser_of(alice), []
    page.on("websocket", lambda socket: sockets.append(socket))
    await page.clock.install()
    await page.goto("/")
    await expect(page.get_by_role("alert")).to_contain_text("Try again in")
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"tool calls": 10}
    await page.clock.fast_forward(61_000)
    await expect(page.locator("#trouble")).to_be_empty()
    assert len(sockets) == 1


async def test_the_last_question_can_be_edited_and_its_answer_rated_and_copied(page, alice, claude):
    runs = await db_sync_to_async(store_chat)(alice, "First", "Secnod")
    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await page.goto(address_of(runs[0]))
    claude.will_say("**Better.**")
    await page.get_by_role("button", name="Edit the question").click()
    await expect(page.get_by_label("Your question")).to_have_value("Secnod")
    await send(page, "Second")
    await expect(page.locator("#turns .question")).to_have_text(["First", "Second"])
    await last_turn(page).get_by_label("Copy").click()
    assert await page.evaluate("navigator.clipboard.readText()") == "Better."
    for pressed, stored in (("true", -1), ("false", None)):
        await (button := last_turn(page).get_by_label("Bad answer")).click()
        await expect(button).to_have_attribute("aria-pressed", pressed)
        assert (await db_sync_to_async(AgentRun.objects.last)()).rating == stored


async def test_an_edit_outlasts_a_reload_and_gives_back_the_draft(page):
    box = page.get_by_label("Your question")
    await send(page, "/table")
    await expect(last_turn(page)).to_be_visible()
    await box.fill("A draft")
    await page.get_by_role("button", name="Edit the question").click()
    await page.get_by_role("button", name="Cancel").click()
    await expect(box).to_have_value("A draft")
    await page.get_by_role("button", name="Edit the question").click()
    await box.fill("/deadline")
    await page.reload()
    await expect(page.get_by_text("Editing your last question")).to_be_visible()
    await page.get_by_role("button", name="Send").click()
    await expect(page.locator("#turns .question")).to_have_text(["/deadline"])
    await expect(page.get_by_role("heading", level=1)).to_have_text("Deadline and matches")
    await expect(box).to_have_value("A draft")


async def test_an_answer_stays_until_a_retry_has_replaced_it(page, claude):
    answers = page.locator(".answer:visible")
    claude.will_say("Good.")
    await send(page, "Well?")
    claude.will_refuse(529)
    await last_turn(page).get_by_role("button", name="Retry").click()
    await expect(last_turn(page, "failed")).to_contain_text("The earlier answer stands.")
    await page.reload()
    await expect(answers).to_have_text(["Good."])
    await expect(page.locator(".question:visible")).to_have_count(1)
    claude.will_say("Better.")
    await last_turn(page, "failed").get_by_role("button", name="Retry").click()
    await expect(last_turn(page).locator(".question")).to_be_visible()
    await expect(page.locator("#turns .answer")).to_have_text(["Better."])


async def test_a_search_outlasts_back_and_reload(page, alice):
    await db_sync_to_async(store_chat)(alice, "Wildcard now?", title="Chips")
    await page.goto("/search/")
    await page.get_by_label("Words to find").fill("wild & now")
    await (hit := page.get_by_role("link", name="Wildcard now?")).click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Chips")
    for move in (page.go_back, page.reload):
        await move()
        await expect(hit).to_be_visible()
        await expect(page.get_by_label("Words to find")).to_have_value("wild & now")


async def test_renaming_or_deleting_another_chat_leaves_this_one_in_place(page, alice):
    await db_sync_to_async(store_chat)(alice, "Who?", title="Other")
    [run] = await db_sync_to_async(store_chat)(alice, "Who?", title="Reading")
    await page.set_viewport_size({"width": 1200, "height": 800})
    await page.goto(address_of(run))
    await page.evaluate("window.neverLeft = true")
    await page.get_by_label("Options for Other").click()
    await page.get_by_label("Title").fill("Plans")
    await page.get_by_role("button", name="Rename", exact=True).click()
    await page.get_by_label("Options for Plans").click()
    await page.get_by_text("Delete this chat").click()
    await page.get_by_role("button", name="Yes, delete it").click()
    await expect(page.locator("#chats a")).to_have_text(["Reading"])
    await expect(page.get_by_role("dialog")).to_be_hidden()
    assert await page.evaluate("window.neverLeft")


async def test_no_label_on_a_pitch_is_under_11_px_on_a_phone(page):
    await send(page, f"/live {DEMO_ENTRY_ID}")
    await expect(last_turn(page).locator(".pitch")).to_be_visible()
    measure = "labels => labels.map((label) => parseFloat(getComputedStyle(label).fontSize))"
    assert min(await page.locator(".spot > *").evaluate_all(measure)) >= 11


async def test_a_figure_shows_its_source_on_a_tap_and_one_not_found_is_named(page, alice):
    found = {"text": "£5.5m", "start": 0, "end": 5, "checked": True, "source": "Ada: price 5.5"}
    missing = {"text": "9", "start": 7, "end": 8, "checked": False, "source": ""}
    turn = {"answer": "£5.5m, 9 goals", "figures": [found, missing]}
    await page.goto(address_of((await db_sync_to_async(store_chat)(alice, turn))[0]))
    await expect(page.get_by_text("Not found in the data: 9")).to_be_visible()
    await page.get_by_role("button", name="£5.5m").click()
    await expect(page.get_by_role("tooltip")).to_have_text("Ada: price 5.5")
    await expect(page.get_by_role("tooltip")).to_be_in_viewport(ratio=1)
    await page.keyboard.press("Tab")
    await expect(page.get_by_role("tooltip")).to_contain_text("Not found")
    await page.get_by_role("heading", level=1).click()
    await expect(page.get_by_role("tooltip")).to_be_hidden()


async def test_a_chat_is_found_renamed_and_deleted(page, alice):
    await db_sync_to_async(store_chat)(alice, "Wildcard now?", title="Chips")
    await page.get_by_label("Chats and account").click()
    await page.get_by_role("link", name="Search chats").click()
    await page.get_by_label("Words to find").fill("wild")
    await page.get_by_role("link", name="Wildcard now?").click()
    await page.get_by_label("Rename, export or delete").click()
    await page.get_by_label("Title").fill("Plans")
    await page.get_by_role("button", name="Rename", exact=True).click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Plans")
    await page.get_by_label("Rename, export or delete").click()
    await page.get_by_text("Delete this chat").click()
    await page.get_by_role("button", name="Yes, delete it").click()
    await expect(page.get_by_text("Chat deleted.")).to_be_visible()


async def test_a_button_whose_request_fails_says_so(page, alice):
    await page.goto(address_of((await db_sync_to_async(store_chat)(alice, "Who?"))[0]))
    await page.route("**/rating/", lambda route: route.abort())
    await page.get_by_label("Good answer").click()
    await expect(page.get_by_text("That did not work")).to_be_attached()


async def test_a_new_chat_fills_in_when_data_arrives_in_the_browsers_time_zone(
    browser_of, alice, demo_at
):
    page = await browser_of(alice, timezone_id="Asia/Tokyo")
    await page.goto("/")
    await expect(page.get_by_role("heading", name="No FPL data yet")).to_be_visible()
    demo_at(BEFORE_DEADLINE)
    await page.evaluate("dispatchEvent(new Event('focus'))")
    await expect(page.locator("#welcome")).to_contain_text("20:00")
