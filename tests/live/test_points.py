from datetime import timedelta

import pytest
from django.utils import timezone

from chat.tools.registry import ToolError
from fpldata.demo.calendar import BEFORE_DEADLINE, IN_PLAY, NEXT_GAMEWEEK, deadline
from fpldata.demo.people import DAVE_ID, LATE_JOINER_ID
from fpldata.game import Position
from tests.live.edits import by_name, edited, player_called
from tests.plugins.tools import card_html


def without_minutes(snapshot, name):
    """His match is over, and he took no part in it."""
    player = player_called(snapshot, name)
    [fixture] = snapshot.club_fixtures_in(player.club_id, NEXT_GAMEWEEK)
    unused = {"minutes": 0, "points": 0, "bps": 0, "bonus": 0, "yellow_cards": 0}
    snapshot = edited(snapshot, "matches", {player.id: unused}, key="player_id")
    return edited(snapshot, "fixtures", {fixture.id: {"over": True}})


async def test_live_points_add_up_and_say_who_is_left_and_what_is_provisional(saturday):
    facts = await saturday.facts("get_points")

    counted = [player for player in facts["players"] if player["multiplier"]]
    waiting = [p for p in counted if p["state"] in ("playing", "not on yet", "to play")]
    assert facts["points"] == sum(p["points"] * p["multiplier"] for p in counted)
    assert (len(counted), facts["players_left"]) == (11, len(waiting))
    assert by_name(counted)[facts["captain"]]["multiplier"] == 2
    assert facts["stage"] == "in play"
    assert "Provisional" in facts["note"]


async def test_the_card_asks_to_be_updated_only_while_matches_are_on(linked):
    live = await (await linked(IN_PLAY)).call("get_points")
    final = await (await linked(BEFORE_DEADLINE)).call("get_points")

    assert (live.result["card"]["live"], final.result["card"]["live"]) == (True, False)
    assert "note" not in final.facts


async def test_a_starter_with_no_minutes_has_a_cover_who_then_comes_on(saturday):
    before = await saturday.facts("get_points")
    [benched] = [p for p in before["players"] if p["state"] == "not on yet" and p["multiplier"]]

    saturday.ctx.snapshot = without_minutes(saturday.ctx.snapshot, benched["name"])
    after = await saturday.facts("get_points")

    assert "substitutions" not in before
    assert after["substitutions"] == [{"off": benched["name"], "on": benched["cover_if_absent"]}]


async def test_the_card_says_when_the_vice_takes_over(saturday):
    before = await saturday.facts("get_points")
    saturday.ctx.snapshot = without_minutes(saturday.ctx.snapshot, before["captain"])

    assert f"{before['vice_captain']} takes the armband" in await saturday.card("get_points")


@pytest.mark.parametrize(("actions", "short"), [(9, 1), (10, None)])
async def test_a_defender_one_action_short_is_pointed_out(saturday, actions, short):
    defender = player_called(saturday.ctx.snapshot, "Van der Hoek")
    change = {defender.id: {"defensive_actions": actions}}
    saturday.ctx.snapshot = edited(saturday.ctx.snapshot, "matches", change, key="player_id")

    call = await saturday.call("get_points")
    [part] = (await saturday.facts("get_live", players=["van der hoek"]))["players"][0]["matches"]

    assert defender.position == Position.DEF
    assert by_name(call.facts["players"])["Van der Hoek"].get("defcon_actions_short") == short
    assert ("1 short of a defcon" in card_html(call)) == bool(short)
    assert (part["defensive_actions"], part["defcon_needs"]) == (actions, 10)
    assert part["defcon_earned"] == (not short)


async def test_the_arrow_is_fpls_own_rank_against_last_weeks(saturday, fpl):
    fpl.edits["entry/102/history"] = lambda page: page["current"][-2].update(overall_rank=900)
    fpl.edits["entry/102/"] = lambda page: "id" in page and page.update(summary_overall_rank=700)

    rank = (await saturday.facts("get_points", entry=DAVE_ID))["official_rank"]

    assert (rank["overall_rank"], rank["last_gameweek_rank"]) == (700, 900)
    assert (rank["places_gained"], rank["read_at"]) == (200, "Sat 12 Dec 16:30 GMT")


async def test_fpl_has_the_last_word_on_a_settled_week(friday, fpl):
    fpl.edits["entry/102/event/3/"] = lambda page: page["entry_history"].update(points=201)

    facts = await friday.facts("get_points", entry=DAVE_ID, gameweek=3)

    assert facts["points"] == 201
    assert "FPL's own score" in facts["note"]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"entry": LATE_JOINER_ID, "gameweek": 2}, "This team starts in GW5"),
        ({"entry": 9999}, "There is no team with the id 9999"),
        ({"gameweek": 17}, "GW17 has no points yet. Its deadline is Sat 12 Dec 11:00 GMT."),
        ({"gameweek": 45}, "Gameweeks run from 1 to 38."),
    ],
)
async def test_a_score_that_does_not_exist_is_explained(friday, arguments, advice):
    assert advice in (await friday.call("get_points", **arguments)).error


@pytest.mark.parametrize("tool", ["get_points", "get_league", "get_rival"])
async def test_while_fpl_updates_we_show_last_week_and_say_how_old_it_is(friday, fpl, tool):
    held = await friday.facts(tool)
    friday.ctx.now, fpl.down_for = deadline(NEXT_GAMEWEEK) + timedelta(minutes=10), ""

    facts = await friday.facts(tool)

    assert facts["gameweek"] == held["gameweek"] == 16
    assert "managers' data is under 1 min old" in facts["note"]
    assert "FPL has not given GW17's picks yet, so this is GW16." in facts["note"]


@pytest.mark.parametrize("tool", ["get_points", "get_live", "get_league", "get_rival"])
async def test_a_live_card_says_when_its_matches_have_stopped_updating(saturday, tool):
    saturday.ctx.snapshot = saturday.ctx.snapshot.confirmed_at(timezone.now() - timedelta(days=2))

    assert "match data is 2 d" in await saturday.card(tool)


async def test_with_nothing_held_the_answer_is_that_fpl_is_updating(friday, fpl):
    fpl.down_for = ""

    assert (await friday.call("get_points", entry=DAVE_ID)).error == "FPL is updating the game."


async def test_rank_history_has_every_week_and_a_chart(friday):
    call = await friday.call("get_rank_history", entry=LATE_JOINER_ID)

    ranks = call.facts["overall_ranks"]
    assert call.facts["gameweeks"] == list(range(5, 17))
    assert call.facts["best_rank"]["overall_rank"] == min(ranks)
    assert call.facts["places_gained"] == ranks[-2] - ranks[-1]
    assert card_html(call).count("<circle") == 12


@pytest.mark.parametrize(
    ("typed", "tool", "arguments"),
    [
        ("/live", "get_points", {}),
        ("/live 12", "get_points", {"gameweek": 12}),
        ("/LIVE gw 3, 102", "get_points", {"gameweek": 3, "entry": 102}),
        ("/live fantasy.premierleague.com/entry/102/event/17/", "get_points", {"entry": 102}),
        ("/live bonus", "get_live", {}),
        ("/live kingsmere city northwold", "get_live", {"clubs": ["kingsmere city", "northwold"]}),
        ("/live okonedo, wexcombe", "get_live", {"players": ["okonedo"], "clubs": ["wexcombe"]}),
        ("/rank", "get_rank_history", {}),
        ("/rank 102", "get_rank_history", {"entry": 102}),
        ("/league family gw3", "get_league", {"league": "family", "gameweek": 3}),
        ("/rival Dave", "get_rival", {"manager": "Dave"}),
        ("/rival H2H", "get_rival", {"league": "H2H"}),
        ("/prices okonedo havardsen", "get_prices", {"players": ["okonedo", "havardsen"]}),
        ("/news tues", "get_news", {"since": "tues"}),
        ("/news all since 2 days", "get_news", {"everyone": True, "since": "2 days"}),
        ("/news Northwold", "get_news", {"clubs": ["Northwold"]}),
    ],
)
async def test_commands_read_what_follows_them(saturday, typed, tool, arguments):
    [call] = await saturday.command(typed)

    assert (call.name, call.arguments, call.error) == (tool, arguments, "")
    assert card_html(call).strip()


async def test_with_no_team_live_shows_the_matches_and_the_rest_say_how_to_link(demo, toolbox):
    visitor = toolbox(demo, BEFORE_DEADLINE)

    assert [call.name for call in await visitor.command("/live")] == ["get_live"]
    for typed in ("/rank", "/league", "/rival dave"):
        assert "No team is linked" in (await visitor.command(typed))[0].error
    with pytest.raises(ToolError, match="is too long: the most is 80"):
        await visitor.command("/live " + "a" * 301)
