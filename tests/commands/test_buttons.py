import html
import re

import pytest
from playwright.async_api import expect

from chat.commands.buttons import Button
from chat.web.page.follow_ups import suggest_follow_ups
from fpldata.demo.people import DEMO_ENTRY_ID
from fpldata.names import player_reference
from tests.plugins.browser import last_turn, send
from tests.plugins.demo import BEFORE_DEADLINE


def encoded(button):
    return html.unescape(re.search(r'data-call="(.*)"', button.attributes(""))[1])


async def test_a_button_makes_its_call_whatever_its_label_says_and_so_does_a_retry(demo, answered):
    player = demo.players[1]
    button = encoded(Button("get_players", {"names": [player_reference(player)]}))
    first = await answered("/table", button=button)
    again = await answered("/table", after=first, replaces=first.pk)
    edited = await answered("/deadline", after=first, replaces=again.pk)
    for run in (first, again):
        assert [row["code"] for call in run.calls for row in call.facts["players"]] == [player.code]
        assert (run.question, run.notice) == ("/table", "")
    assert [call.name for call in edited.calls] == ["get_gameweek"]


async def test_a_model_answers_the_label_only_of_a_button_that_asks_for_it(demo, claude, answered):
    claude.will_say("Top of the league.")
    silent = await answered("Who leads?", button=encoded(Button("get_teams")))
    explained = await answered("Who leads?", button=encoded(Button("get_teams", explain=True)))
    assert (silent.answer, explained.answer) == ("", "Top of the league.")
    assert len(claude.requests) == 1


@pytest.mark.parametrize(
    "button", ["{", "[" * 5000, '{"tool":"gone"}', '{"tool":"get_teams","arguments":{"x":1}}']
)
async def test_a_button_that_no_longer_fits_a_tool_says_so(demo, answered, button):
    run = await answered("Go", button=button)
    assert (run.calls, run.notice) == ([], "That button no longer works. Ask in your own words.")


async def test_a_checked_transfer_is_noted_by_id_with_its_chip(demo, manager, alice, answered):
    await manager(demo, BEFORE_DEADLINE, alice, DEMO_ENTRY_ID)
    check = await answered("/check Lindqvar to Appleford on a free hit")
    done = suggest_follow_ups(check)[0]
    run = await answered(done.text, after=check, button=encoded(done.action))
    (call,) = run.calls
    assert (run.question, call.error) == ("I’ve done Lindqvar to Appleford on a Free Hit", "")
    assert call.arguments == {
        "sold": [f"#{check.calls[0].facts['sell'][0]['code']}"],
        "bought": [f"#{check.calls[0].facts['buy'][0]['code']}"],
        "chip": "freehit",
    }


async def test_on_the_page_a_card_says_how_it_was_read_and_its_button_works(
    demo, manager, alice, browser_of
):
    await manager(demo, BEFORE_DEADLINE, alice, DEMO_ENTRY_ID)
    page = await browser_of(alice)
    await page.goto("/")
    await send(page, "/check Appleford in for Lindqvar, saving my free hit")
    reading = "Read as: sell Lindqvar; buy Appleford; no Free Hit."
    await expect(last_turn(page).locator(".reading")).to_have_text(reading)
    await page.get_by_role("button", name="I’ve done").click()
    await expect(last_turn(page).locator(".question")).to_have_text(
        "I’ve done Lindqvar to Appleford"
    )
    await expect(last_turn(page).get_by_role("button", name="Undo")).to_be_visible()
