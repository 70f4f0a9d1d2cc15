"""An answer in Chromium, while the page comes and goes."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.async_api import expect

from chat.models import AgentRun
from fpldata.connections import db_sync_to_async
from tests.page.chats import address_of, store_chat
from tests.plugins.browser import last_turn, send
from tests.plugins.claude import happened

LONG = "\n\n".join(f"Line {number}." for number in range(80))
# htmx leaves its own marks, and morphing reorders attributes.
CANONICAL_TURNS = """() => {
  const describe = (node) => node.nodeType === Node.TEXT_NODE ? node.data.trim() : [
    node.tagName,
    ...[...node.attributes].filter((a) => a.value && !/htmx/.test(a.name))
      .map((a) => `${a.name}=${a.value}`).sort(),
    ...[...node.childNodes].map(describe).filter(Boolean),
  ];
  return [...document.querySelectorAll("#turns > *")].map(describe);
}"""
DISTANCE_TO_END = "thread.scrollHeight - thread.clientHeight - thread.scrollTop"


async def assert_same_as_a_fresh_load(page):
    streamed = await page.evaluate(CANONICAL_TURNS)
    await page.reload()
    assert streamed
    assert await page.evaluate(CANONICAL_TURNS) == streamed


async def test_a_new_user_signs_up_asks_and_sees_cards_before_words(
    browser_of, demo, claude, stars
):
    script = claude.will_say("**Pick the first.** He is in form.", hold_after=2)
    page = await browser_of()
    await page.goto("/")
    await page.get_by_role("link", name="Sign up").click()
    await page.get_by_label("Email").fill("New@Example.com")
    await page.get_by_label("Password").fill("a long test password")
    await page.get_by_role("button", name="Sign up").click()
    await send(page, f"Compare {stars[0]} and {stars[1]}")
    await expect(last_turn(page, "live").locator(".card").first).to_be_visible()
    await expect(page.locator(".answer strong")).to_have_text("Pick the")
    script.release()
    await expect(last_turn(page).locator(".answer")).to_have_text("Pick the first. He is in form.")
    await expect(page).to_have_title(re.compile("^Compare "))
    await assert_same_as_a_fresh_load(page)


async def test_a_reload_a_locked_phone_and_a_second_tab_all_get_the_one_answer(page, claude):
    script = claude.will_say("Roll the transfer this week.", hold_after=2)
    await send(page, "Move or roll?")
    await expect(page.locator(".answer")).to_have_text("Roll the")
    await page.reload()
    second = await page.context.new_page()
    await second.goto(page.url)
    await expect(page.locator(".answer")).to_have_text("Roll the")
    set_hidden = """(value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    await page.evaluate(set_hidden, True)
    script.release()
    await expect(last_turn(second).locator(".answer")).to_have_text(script.text)
    await expect(last_turn(page, "live")).to_be_visible()
    await page.evaluate(set_hidden, False)
    await expect(last_turn(page).locator(".answer")).to_have_text(script.text)
    assert len(claude.requests) == 1


@pytest.mark.parametrize("fault", ["cut after each", "drop every other", "repeat all so far"])
async def test_whatever_befalls_the_frames_the_page_ends_as_a_fresh_load(
    browser_of, alice, demo, claude, stars, fault
):
    claude.will(text="Looking.", calls=[("get_teams", {})])
    claude.will_say("**Keep** him.\n\n- One\n- Two", word_seconds=0.03)
    frames = []

    def meddle(to_page):
        to_server = to_page.connect_to_server()

        async def pass_on(frame):
            is_news = frame not in frames
            frames.append(frame)
            if fault == "repeat all so far":
                for again in [*frames, *(f for f in frames if "<article" not in f)]:
                    to_page.send(again)
            elif fault == "cut after each" or len(frames) % 2:
                to_page.send(frame)
            if fault == "cut after each" and is_news and "run-" in frame:
                await to_page.close(code=1012)

        to_server.on_message(pass_on)

    page = await browser_of(alice)
    await page.clock.install()
    await page.route_web_socket("**/ws/chat/", meddle)
    await page.goto("/")
    await send(page, f"Is {stars[0]} a keep?")
    while not await last_turn(page).count():  # The page's patience, sped up.
        await page.wait_for_timeout(200)
        await page.clock.run_for(2000)
    await expect(page.locator(".answer li")).to_have_count(2)
    await assert_same_as_a_fresh_load(page)
    assert len(claude.requests) == 2


async def test_stop_in_another_tab_closes_the_stream_and_retry_answers_again(page, claude):
    script = claude.will_say("Kept words and lost ones.", hold_after=2)
    claude.will_say("A whole answer.")
    await send(page, "Well?")
    await expect(page.locator(".answer")).to_have_text("Kept words")
    second = await page.context.new_page()
    await second.goto(page.url)
    await second.get_by_role("button", name="Stop").click()
    await happened(script.hung_up)
    await expect(last_turn(page, "stopped")).to_contain_text("Kept words")
    await page.get_by_role("button", name="Retry").click()
    await expect(last_turn(page).locator(".answer")).to_have_text("A whole answer.")
    await expect(page.locator("#turns > .turn")).to_have_count(1)
    await assert_same_as_a_fresh_load(page)


async def test_an_answer_that_a_restart_cut_off_offers_retry(page, alice, claude):
    lapsed = timezone.now() - timedelta(minutes=1)
    cut_off = {"status": "running", "answer": "Half an", "lease_until": lapsed, "finished_at": None}
    runs = await db_sync_to_async(store_chat)(alice, "Earlier", cut_off)
    await page.goto(address_of(runs[0]))
    await expect(last_turn(page, "interrupted")).to_contain_text("Half an")
    claude.will_say("Whole.")
    await page.get_by_role("button", name="Retry").click()
    await expect(page.locator(".answer")).to_have_text(["An answer.", "Whole."])


async def test_a_double_click_asks_once_and_does_not_stop(page, claude):
    script = claude.will_say("Just once.", hold_after=1)
    await page.get_by_label("Your question").fill("Well?")
    await page.get_by_role("button", name="Send").dblclick()
    await expect(page.locator(".answer")).to_have_text("Just")
    script.release()
    await expect(last_turn(page)).to_be_visible()
    assert await db_sync_to_async(AgentRun.objects.count)() == len(claude.requests) == 1


async def test_a_question_asked_offline_survives_a_reload_and_is_sent(
    browser_of, alice, demo, claude
):
    claude.will_say("Got it.")
    is_online = False

    async def network(to_page):
        if is_online:
            to_page.connect_to_server()
        else:
            await to_page.close(code=1012)

    page = await browser_of(alice)
    await page.route_web_socket("**/ws/chat/", network)
    await page.goto("/")
    await send(page, "In a tunnel?")
    await expect(page.get_by_text("Reconnecting")).to_be_visible()
    await page.reload()
    is_online = True
    await expect(last_turn(page).locator(".question")).to_have_text("In a tunnel?")
    await expect(page.get_by_text("Reconnecting")).to_be_hidden()


async def test_a_question_that_has_been_sent_is_not_said_to_be_waiting(page, claude):
    script = claude.will_say("One two", hold_after=1)
    await send(page, "Well?")
    await expect(page.locator(".answer")).to_have_text("One")
    await page.context.set_offline(True)
    await expect(page.locator("#offline")).to_be_visible()
    await expect(page.locator("#offline")).to_contain_text("The answer will pick up")
    await page.context.set_offline(False)
    script.release()
    await expect(last_turn(page).locator(".answer")).to_have_text("One two")
    await expect(page.locator("#offline")).to_be_hidden()


async def test_the_thread_follows_until_the_reader_scrolls_up(page, claude):
    script = claude.will_say(LONG, hold_after=80)
    await send(page, "Tell me all")
    await expect(page.get_by_text("Line 39.")).to_be_in_viewport()
    await page.mouse.move(180, 300)
    await page.mouse.wheel(0, -300)
    await expect(page.get_by_label("Jump to the latest")).to_be_visible()
    await page.wait_for_function(f"() => {DISTANCE_TO_END} > 295")
    held = await page.evaluate("thread.scrollTop")
    script.release()
    await expect(last_turn(page)).to_be_attached()
    assert await page.evaluate("thread.scrollTop") == pytest.approx(held, abs=5)
    await page.get_by_label("Jump to the latest").click()
    await expect(page.get_by_text("Line 79.", exact=True)).to_be_in_viewport()
    await expect(page.get_by_label("Jump to the latest")).to_be_hidden()


async def test_earlier_turns_load_without_moving_the_reader(page, alice):
    runs = await db_sync_to_async(store_chat)(alice, *[f"Q{number}" for number in range(25)])
    await page.goto(address_of(runs[0]))
    await page.get_by_role("button", name="Show earlier").click()
    await expect(page.locator("#turns > .turn")).to_have_count(20)
    await expect(page.get_by_text("Q15")).to_be_in_viewport()


async def test_a_screen_reader_hears_the_finished_answer_once(page, claude):
    await page.evaluate("""() => {
      window.heard = [];
      new MutationObserver(() => heard.push(announcer.textContent))
        .observe(announcer, { childList: true });
    }""")
    script = claude.will_say("Roll the transfer.", hold_after=2)
    await send(page, "Well?")
    await expect(page.locator(".answer")).to_have_text("Roll the")
    regions = "[aria-live], [role=status], [role=alert], [role=log]"
    assert await page.locator(f":is({regions}) .answer").count() == 0
    assert await page.evaluate("heard") == []
    script.release()
    await expect(last_turn(page)).to_be_visible()
    async with page.expect_event("console"):  # One more frame, as a return to the tab brings.
        await page.evaluate("""() => {
          addEventListener("htmx:ws:after:message:incoming", () => console.debug("frame"));
          dispatchEvent(new Event("focus"));
        }""")
    assert await page.evaluate("heard") == ["Roll the transfer."]


async def test_a_page_whose_sign_in_has_ended_goes_to_sign_in(page, alice):
    alice.set_password("another long password")
    await db_sync_to_async(alice.save)()
    await page.evaluate("dispatchEvent(new Event('focus'))")
    await expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
