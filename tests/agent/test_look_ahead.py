from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.models import User
from chat.agent.lookahead import look_ahead
from chat.tools.calls import Call, call_tool
from chat.tools.context import ToolContext
from chat.web.page.cards import render_card
from fpldata.demo.people import DEMO_ENTRY_ID
from fpldata.names import find_player
from tests.agent.questions.cases import load
from tests.agent.questions.chats import new_manager, outcomes
from tests.plugins.forecast import projected

WORDS = """
    cap sell buy bench my he vs > top best mids under 6 4.5 99 0 last next from gw since % per 90
    fixtures blank rising news live deadline table rotating cheap form xg only home
"""


class Chat:
    """Only the look-ahead's side of a conversation."""

    def __init__(self, ctx):
        self.ctx, self.earlier = ctx, []

    async def ask(self, question):
        wanted = await look_ahead(self.ctx, question, self.earlier)
        calls = [call if call.finished else await call_tool(self.ctx, call) for call in wanted]
        self.earlier += [call for call in calls if call.result]
        return calls

    async def shown(self, question):
        return {c.name: c.arguments for c in await self.ask(question) if not c.background}

    async def background(self, question):
        return [call.name for call in await self.ask(question) if call.background]


@pytest.fixture
async def chat(transactional_db):
    """A manager who owns Saka, Rogers, Semenyo, O'Reilly and Haaland, with £1.0m in the bank."""
    return Chat(await new_manager(load("fresh"), owns=[]))


@pytest.fixture
def visitor():
    snapshot, now = projected()
    return Chat(ToolContext(snapshot, User(), now))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "asked", "one_call"), [("listed", 80, 61), ("fresh", 60, 53)])
async def test_the_documented_questions_take_one_call(
    transactional_db, claude, name, asked, one_call
):
    """The counts are those in docs/look-ahead.md. The others need a write, FPL or the solver."""
    done = [outcome async for outcome in outcomes(load(name), claude)]
    assert {outcome.case.text: outcome.unmet for outcome in done if outcome.unmet} == {}
    assert (len(done), sum(outcome.one_call for outcome in done)) == (asked, one_call)
    assert sorted(outcome.tokens for outcome in done)[asked // 2] < 1500


@pytest.mark.parametrize(
    ("question", "cards"),
    [
        ("Compare Haaland and Saka", {"get_players": {"names": ["Haaland", "Saka"]}}),
        ("How is Tottenham's season going?", {"get_teams": {"names": ["Spurs"]}}),
        ("arsenal's next 5 fixtures", {"get_fixtures": {"clubs": ["Arsenal"], "gameweeks": 5}}),
        (
            "top 10 in-form midfielders",
            {"rank_players": {"sort": "form", "position": "MID", "limit": 10}},
        ),
        (
            "cheap defenders likely to keep clean sheets",
            {"rank_players": {"sort": "expected_clean_sheets", "position": "DEF", "max_price": 5}},
        ),
        (
            "best defenders and mids under five million, not arsenal",
            {
                "rank_players": {
                    "position": ["DEF", "MID"],
                    "max_price": 5,
                    "exclude_clubs": ["Arsenal"],
                }
            },
        ),
        (
            "spurs fixtures weeks 34 to 36",
            {"get_fixtures": {"clubs": ["Spurs"], "from_gameweek": 34, "gameweeks": 3}},
        ),
        ("any news since two days ago", {"get_news": {"since": "two days ago"}}),
        ("is L Martinez fit?", {"get_players": {"names": ["L Martinez"]}}),
        ("how many points did I get", {}),
        ("who has the most points in my league", {}),
        ("gw31 summary", {"get_gameweek": {"gameweek": 31}}),
        ("thanks", {}),
    ],
)
async def test_the_cards_are_those_asked_for(visitor, question, cards):
    assert await visitor.shown(question) == cards


async def test_a_club_outside_the_league_is_reported(visitor):
    (call,) = await visitor.ask("how are leicester doing")
    assert "not in the 2025/26 Premier League" in call.error


async def test_he_is_the_player_just_looked_up(visitor):
    await visitor.ask("who is haaland")
    assert await visitor.shown("his fixtures") == {"get_players": {"names": ["Haaland"]}}
    assert await visitor.shown("is he fit?") == {}
    assert await visitor.shown("him or saka?") == {"get_players": {"names": ["Haaland", "saka"]}}
    assert await visitor.shown("is watkins fit, is he nailed") == {
        "get_players": {"names": ["watkins"]}
    }


async def test_the_squad_goes_to_the_model_unseen_and_only_when_it_is_new(chat):
    assert await chat.background("what now") == ["get_squad", "get_deadline_card", "analyze_team"]
    chat.ctx.now += timedelta(hours=2)
    assert await chat.ask("hmm what now") == []
    await call_tool(chat.ctx, Call("correct_squad", {"bank": 2.5}))
    assert "get_squad" in await chat.background("what now")


async def test_a_ranking_of_the_users_own_players_keeps_to_them(chat):
    cards = await chat.shown("which of my defenders has the most bonus")
    assert cards == {"rank_players": {"position": "DEF", "sort": "bonus", "own_squad": True}}


async def test_a_swap_is_read_by_who_is_owned_and_a_follow_up_keeps_the_seller(chat):
    first, second = await chat.shown("palmer for saka?"), await chat.shown("what about cherki")
    assert first["check_transfers"] == {"sell": ["Saka"], "buy": ["Palmer"]}
    assert second["check_transfers"] == {"sell": ["Saka"], "buy": ["Cherki"]}


async def test_a_move_already_made_is_not_shown_as_a_proposal_or_saved(chat):
    before = chat.ctx.owned_ids
    assert list(await chat.shown("already did saka to palmer")) == ["get_players"]
    assert chat.ctx.owned_ids == before


async def test_replacements_are_affordable_unowned_and_within_the_club_limit(chat):
    _, ranking = await chat.ask("who replaces rogers")
    everyone = await call_tool(chat.ctx, Call("rank_players", ranking.arguments | {"limit": 25}))
    rows, rogers = everyone.facts["players"], find_player(chat.ctx.snapshot, "rogers").match
    assert max(row["price"] for row in rows) <= rogers.price_tenths / 10 + 1
    assert not any("in_your_squad" in row for row in rows)
    assert not {"MCI", "ARS"} & {row["club"] for row in rows}


async def test_with_a_squad_left_behind_by_a_deadline_fpl_is_not_asked(replay, manager, alice):
    server, (snapshot, now) = replay(), projected()
    await manager(snapshot, now, alice, 1001)
    behind = await manager(snapshot, snapshot.gameweeks[33].deadline, alice)
    server.requests.clear()
    for case in load("listed").cases:
        if "entry/" not in case.text:
            await Chat(behind.ctx).ask(case.text)
    assert not behind.ctx.squad_ready
    assert not server.requests


async def test_with_no_model_a_pasted_link_links_the_team(demo, answered):
    run = await answered(f"fantasy.premierleague.com/entry/{DEMO_ENTRY_ID}/event/3")
    assert [(call.name, call.error) for call in run.calls] == [("link_team", "")]
    later = await answered("what now")
    assert later.calls[0].name == "get_squad"
    assert 'class="card"' not in render_card(later, 0, later.calls[0])
    assert "Name a player" in later.notice


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=5), max_size=8))
@pytest.mark.slow
async def test_no_wording_makes_a_call_that_a_tool_would_reject(words):
    snapshot, now = projected("demo")
    ctx = ToolContext(snapshot, User(), now)
    for name in ("", snapshot.clubs[1].name, snapshot.players[1].second_name):
        for call in await look_ahead(ctx, f"{' '.join(words)} {name} ?", []):
            if not call.finished and call.name != "get_news":
                assert (await call_tool(ctx, call)).fault in (None, "refused"), call.arguments
