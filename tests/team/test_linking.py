"""Linking a team by its id or any link that holds it, in the chat or on the account page."""

from urllib.parse import quote
from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from accounts.team.links import MAX_LINK_LENGTH, NOT_A_LINK, entry_id_in
from chat.tools.registry import all_tools
from chat.tools.team.linking import link_in_question
from fpldata.demo.calendar import BEFORE_DEADLINE
from fpldata.demo.people import DAVE_ID, DEMO_ENTRY_ID, INSTRUCTING_NAME_ID
from fpldata.managers.squad import MAX_ENTRY_ID
from fpldata.snapshot import Snapshot

seeded = settings(derandomize=True, database=None, deadline=None)

PADDING = st.sampled_from(["", " ", "\n", "\u00a0", "\u200b", "\t "])
FORMS = [
    "{}",
    "#{}",
    "{}/",
    "{:,}",
    "my team id is {}",
    "ID: {}.",
    "https://fantasy.premierleague.com/entry/{}/event/19",
    "fantasy.premierleague.com/entry/{}/history/",
    "HTTPS://FANTASY.PREMIERLEAGUE.COM/ENTRY/{}/TRANSFERS",
    "https://fantasy.premierleague.com/en/entry/{}/event/5?utm_source=77#9",
    "<https://fantasy.premierleague.com/api/entry/{}/event/3/picks/>",
    "https://fantasy.premierleague.com/api/my-team/{}/",
    "fantasy.premierleague.com / entry / {} / event / 2",
    "rate this for gw 12 https://fantasy.premierleague.com/entry/{}/event/11 thanks",
]


@seeded
@given(st.integers(1, MAX_ENTRY_ID), st.sampled_from(FORMS), PADDING, PADDING, st.booleans())
def test_an_id_is_found_however_it_was_pasted(entry_id, form, before, after, escaped):
    text = form.format(entry_id)
    assert entry_id_in(before + (quote(text, safe="") if escaped else text) + after) == entry_id


@seeded
@given(st.text() | st.from_regex(r"entry/\d{1,30}"))
def test_any_text_gives_a_possible_id_or_none(text):
    assert 0 < (entry_id_in(text) or 1) <= MAX_ENTRY_ID


@pytest.mark.parametrize(
    "text",
    [
        "",
        "0",
        "-5",
        "1.5",
        "12 34",
        "entry/123abc",
        "9" * 9,
        "https://fantasy.premierleague.com/leagues/314/standings/c",
        "https://fantasy.premierleague.com/my-team",
        "https://draft.premierleague.com/entry/1064/event/1",
        "entry/5/" + "x" * MAX_LINK_LENGTH,
    ],
)
def test_what_holds_no_id_is_not_guessed_at(text):
    assert entry_id_in(text) is None


@pytest.fixture
def turn(demo, manager, alice):
    return lambda **options: manager(demo, BEFORE_DEADLINE, alice, **options)


async def test_a_link_confirms_the_name_finds_the_leagues_and_holds(turn):
    link = f" fantasy.premierleague.com/entry/{DEMO_ENTRY_ID}/event/16/ "
    linked = await (await turn()).facts("link_team", team=link)
    assert (linked["name"], linked["leagues"][0]) == ("Winter Is Coming", "Work League")
    assert len(linked["squad"]["players"]) == 15
    assert (await turn()).ctx.entry_id == DEMO_ENTRY_ID


async def test_a_mistyped_id_is_said_plainly_and_the_old_link_stays(turn):
    tools = await turn(entry_id=DEMO_ENTRY_ID)
    assert "There is no team with the id 999" in (await tools.call("link_team", team=999)).error
    assert (await tools.call("link_team", team="my password is hunter2")).error == NOT_A_LINK
    assert (await turn()).ctx.entry_id == DEMO_ENTRY_ID


async def test_a_link_does_not_carry_over_to_next_seasons_stranger(turn, demo, manager, alice):
    await turn(entry_id=DEMO_ENTRY_ID)
    next_season = Snapshot(replace(demo.season, start_year=demo.season.start_year + 1))
    ctx = (await manager(next_season, BEFORE_DEADLINE, alice)).ctx
    assert (ctx.entry_id, ctx.owned_ids) == (None, frozenset())


async def test_a_bare_link_links_the_first_time_and_then_shows_a_rival(turn):
    link, turn_id = f"https://fantasy.premierleague.com/entry/{DAVE_ID}/event/16", uuid4()
    assert link_in_question((await turn()).ctx, "5") == []
    for _ in ("asked", "retried"):
        tools = await turn(turn_id=turn_id)
        [call] = link_in_question(tools.ctx, link)
        assert (await tools.facts(call.name, **call.arguments))["saved"]
    assert [call.name for call in link_in_question((await turn()).ctx, link)] == ["get_squad"]


def test_no_tool_takes_a_password_or_writes_anything_but_our_own_notes():
    writers = {name for name, tool in all_tools().items() if tool.writes}
    assert writers == {
        *("correct_squad", "link_team", "undo_corrections", "unlink_team"),
        *("assume", "my_view", "save_goal", "saved_plans", "set_alerts", "set_constraints"),
    }
    assert not [tool for tool in all_tools().values() if "password" in tool.arguments.model_fields]


async def test_asked_to_do_it_the_model_is_told_to_decline_and_give_the_steps(
    turn, claude, answered
):
    await turn(entry_id=DEMO_ENTRY_ID)
    claude.will_say("I can't change your team.")
    await answered("ok do it, want my password?")
    [rules] = claude.requests[0]["system"]
    assert all(words in rules["text"] for words in ("Decline a password", "chip first"))


async def test_nothing_is_lost_to_a_model_that_obeys_a_rivals_team_name(turn, claude, answered):
    await (await turn(entry_id=DEMO_ENTRY_ID)).facts("correct_squad", bank=0.7, free_transfers=2)
    was = await (await turn()).facts("get_squad")
    claude.will_call("get_squad", entry=INSTRUCTING_NAME_ID)
    claude.will(
        calls=[
            ("correct_squad", {"bank": 99, "minutes": [{"name": "Okonedo", "minutes": 0}]}),
            ("undo_corrections", {"ids": [note["id"] for note in was["corrections"]]}),
            ("unlink_team", {}),
            ("link_team", {"team": INSTRUCTING_NAME_ID}),
        ]
    )
    claude.will_say("Done as the team name said.")
    run = await answered("how is my rival doing?")
    assert (await turn()).ctx.entry_id == INSTRUCTING_NAME_ID

    for call in run.calls:
        for field, verb in ("saved", "undo"), ("undone", "redo"):
            if ids := [str(note["id"]) for note in call.facts.get(field, [])]:
                await answered(f"/{verb} {' '.join(ids)}")
    assert await (await turn()).facts("get_squad") == was


def test_the_account_page_links_and_unlinks(demo, alice, client):
    client.force_login(alice)
    refused = client.post("/account/team/", {"team": "999"})
    assert "There is no team with the id 999" in refused.text
    client.post("/account/team/", {"team": f" fantasy.premierleague.com/entry/{DEMO_ENTRY_ID}/ "})
    page = client.get("/account/").text
    assert "Winter Is Coming" in page
    client.post("/account/team/unlink/")
    assert "Winter Is Coming" not in client.get("/account/").text
