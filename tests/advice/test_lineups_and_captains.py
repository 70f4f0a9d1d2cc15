from datetime import timedelta

import pytest

from chat.tools.registry import ToolError
from fpldata.game import Status
from fpldata.names import find_player
from tests.plugins.demo import demo_snapshot
from tests.plugins.forecast import changed, projected, with_forecast
from tests.plugins.tools import card_html

ELEVEN = "raya / gabriel virgil guehi / bruno saka szoboszlai gibbs-white / haaland joao pedro dcl"


def names(rows):
    return [row["name"] for row in rows]


def with_news(name, **news):
    snapshot, now = projected()
    player = find_player(snapshot, name).match
    return with_forecast(changed(snapshot, player, news_at=now - timedelta(hours=2), **news), now)


async def test_two_captains_are_compared_by_name_with_the_gap_and_why(visitor):
    facts = await visitor.facts("rank_captains", names=["bruno", "PALMER"])
    palmer, bruno = facts["options"]
    assert (facts["captain"], facts["vice"], palmer["club"]) == ("Palmer", "B.Fernandes", "CHE")
    assert palmer["fixture"] == "MUN (H) + BHA (A)"
    gap = palmer["expected_points"] - bruno["expected_points"]
    assert bruno["behind_captain_points"] == pytest.approx(gap)
    parts = (bruno[f"{part}_points"] for part in ("appearance", "attack", "clean_sheet", "other"))
    assert sum(parts) == pytest.approx(bruno["expected_points"], abs=0.21)
    assert 0 < bruno["cameo_pct"] < bruno["haul_pct"] < palmer["haul_pct"] < 60


async def test_a_player_with_no_match_is_never_captain_or_vice(visitor):
    facts = await visitor.facts("rank_captains", names=["haaland", "thiago"], gameweek=34)
    assert (facts["captain"], facts.get("vice")) == ("Thiago", None)
    assert [(o["fixture"], o["expected_points"]) for o in facts["options"]][1] == ("blank", 0)
    neither = await visitor.facts("rank_captains", names=["haaland", "palmer"], gameweek=34)
    assert "captain" not in neither


async def test_the_captain_comes_from_the_users_squad_and_is_the_lineups_too(owner):
    user = await owner(1003)
    captains, lineup = await user.facts("rank_captains"), await user.facts("pick_lineup")
    assert all(option["in_your_squad"] for option in captains["options"])
    assert (captains["captain"], captains["vice"]) == (lineup["captain"], lineup["vice"])
    best = max(lineup["starters"], key=lambda pick: pick["expected_points"])
    assert captains["captain"] == best["name"] == "Haaland"
    tripled = captains["triple_captain"]["adds_points_with_no_transfers"]
    assert tripled[0] == best["expected_points"] > max(tripled[1:])
    assert captains["other_managers"]["most_captained_last_gameweek"] == "Haaland"


async def test_a_captain_who_is_not_in_the_game_gets_the_users_own_options(owner):
    facts = await (await owner(1003)).facts("rank_captains", names=["kane"])
    assert facts["warnings"] == ["“kane” is not in the 2025/26 game."]
    assert (facts["among"], facts["captain"]) == ("your squad", "Haaland")


async def test_a_flagged_vice_comes_with_his_news_and_the_next_best(owner):
    facts = await (await owner(1003)).facts("rank_captains", names=["oreilly"])
    flagged = facts["options"][-1]
    assert (flagged["flag"], flagged["news"]) == ("75%", "Muscle injury - 75% chance of playing")
    assert "Apr" in flagged["news_at"]
    assert facts["vice"] in names(facts["options"][:-1])


async def test_in_pre_season_there_is_a_verdict_and_no_talk_of_form(toolbox):
    facts = await toolbox(*projected("2026-27-preseason-july")).facts("rank_captains")
    assert facts["among"] == "all players"
    assert "Haaland" in (facts["captain"], facts["vice"])
    assert "No matches yet in 2026/27" in facts["notes"][0]
    assert "GW19" in facts["triple_captain"]["status"]


async def test_the_lineup_says_what_to_change_and_what_a_bench_boost_adds(owner):
    facts = await (await owner(1003)).facts("pick_lineup")
    assert len(facts["starters"]) == 11
    assert facts["basis"].startswith("As at the GW32 deadline")
    assert "Captain Haaland." in facts["changes"]
    assert facts["changes_gain_points"] > 5
    assert "O'Reilly: Muscle injury - 75% chance of playing." in facts["warnings"]
    now, *later = facts["bench_boost"]["adds_points_with_no_transfers"]
    assert max(later) < now < facts["bench_expected_points"]


async def test_a_chip_that_is_spent_is_not_offered(owner):
    for entry_id in range(1001, 1019):
        user = await owner(entry_id)
        chips = (await user.facts("get_squad"))["chips_available"]
        tripled = (await user.facts("rank_captains"))["triple_captain"]
        assert ("3xc" in chips) == ("gameweeks" in tripled)
        assert ("3xc" in chips) != ("was played in" in tripled["status"])


async def test_the_lineup_for_a_blank_counts_who_has_a_match(owner):
    facts = await (await owner(1003)).facts("pick_lineup", gameweek=34)
    assert (facts["players_with_a_match"], facts["captain"]) == (2, "B.Fernandes")
    assert "9 of the best eleven will not play, and no substitute can fill in." in facts["warnings"]


async def test_a_keeper_who_has_left_is_flagged_and_benched(owner):
    gone = with_news("Verbruggen", status=Status.GONE, chance_of_playing=0, news="On loan")
    facts = await (await owner(1003, gone)).facts("pick_lineup")
    assert (facts["starters"][0]["name"], facts["bench"][0]["name"]) == ("Darlow", "Verbruggen")
    assert "Verbruggen has left the league and will not score." in facts["warnings"]


async def test_a_leak_changes_the_lineup_and_the_captain_and_is_named(owner):
    user = await owner(1003)
    noted = await user.call("correct_squad", minutes=[{"name": "haaland", "minutes": 0}])
    assert not noted.error
    facts = await user.facts("pick_lineup")
    assert "Haaland" in names(facts["bench"])
    assert facts["captain"] != "Haaland"
    assert "As you said, Haaland is assumed to play 0 minutes in GW33." in facts["reasons"]


async def test_a_typed_eleven_is_picked_with_no_link_and_its_bench_is_missed(visitor):
    facts = await visitor.facts("pick_lineup", typed=ELEVEN)
    assert (facts["formation"], facts["captain"], facts["bench"]) == ("3-4-3", "Haaland", [])
    assert "Not the whole squad: 1 GKP, 2 DEF, 1 MID missing." in facts["warnings"]


@pytest.mark.parametrize("tool", ["pick_lineup", "analyze_team"])
@pytest.mark.parametrize(
    "typed",
    [
        "haaland",
        "raya, pickford, donnarumma, sanchez",
        "haaland thiago watkins bowen welbeck dcl ekitike gyokeres sesko " * 2 + ELEVEN,
    ],
)
async def test_any_list_of_names_gets_an_answer(visitor, tool, typed):
    assert (await visitor.facts(tool, typed=typed))["warnings"]


@pytest.mark.parametrize("tool", ["pick_lineup", "rank_captains"])
async def test_a_gameweek_that_is_not_forecast_is_refused(visitor, tool):
    call = await visitor.call(tool, gameweek=32)
    assert call.error == "The forecast is for GW33-38, not GW32."


@pytest.mark.parametrize(
    "tool", ["pick_lineup", "rank_captains", "analyze_team", "find_differentials", "find_rotation"]
)
async def test_with_no_forecast_there_is_no_advice_and_a_reason(toolbox, tool):
    over = await toolbox(*projected("2025-26-season-over")).call(tool)
    assert "last deadline has passed" in over.error
    early = await toolbox(demo_snapshot(), projected("demo")[1]).call(tool)
    assert "no forecast yet" in early.error


@pytest.mark.parametrize(
    ("typed", "arguments"),
    [
        ("/captain_analysis", {}),
        ("/Captain_Analysis bruno or palmer (c)?", {"names": ["bruno", "palmer"]}),
        ("/captain_analysis GW 35 saka, haaland", {"gameweek": 35, "names": ["saka", "haaland"]}),
        ("/lineup 34", {"gameweek": 34}),
        ("/lineup 3-4-3 " + ELEVEN, {"typed": "3-4-3 " + ELEVEN}),
        ("/analyze_team", {}),
        ("/analyze_team https://fantasy.premierleague.com/entry/1002/event/9", {"entry": 1002}),
        ("/find_differentials <5%", {"max_owned_pct": 5}),
        ("/find_differentials Mids under £6,5m", {"position": "MID", "max_price": 6.5}),
        (
            "/find_differentials def 4.5 next 3 gws",
            {"position": "DEF", "max_price": 4.5, "gameweeks": 3},
        ),
        ("/gameweek_review", {}),
        ("/gameweek_review gameweek 12", {"gameweek": 12}),
    ],
)
async def test_each_command_shows_its_card_with_no_model(owner, typed, arguments):
    [call] = await (await owner()).command(typed)
    assert (call.arguments, call.error) == (arguments, "")
    assert "<h3>" in card_html(call)


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("/find_differentials purple", "Try /find_differentials"),
        ("/gameweek_review soon", "Try /gameweek_review GW12"),
        ("/captain_analysis " + "saka " * 101, "at most 500 characters"),
        ("/captain_analysis " + "saka, " * 16, "too long: the most is 15"),
    ],
)
async def test_a_command_that_cannot_be_read_says_how_to_put_it(visitor, typed, advice):
    with pytest.raises(ToolError, match=advice):
        await visitor.command(typed)


@pytest.mark.parametrize(
    ("tool", "arguments", "field"),
    [
        ("pick_lineup", {"typed": "Zinchenko, Haaland", "gameweek": 22}, "reasons"),
        ("rank_captains", {"names": ["Zinchenko", "Haaland"], "gameweek": 22}, "notes"),
        ("analyze_team", {"typed": "Zinchenko, Haaland"}, "warnings"),
    ],
)
async def test_a_loanees_zero_is_explained(toolbox, tool, arguments, field):
    facts = await toolbox(*projected("2025-26-gw19-in-play")).facts(tool, **arguments)
    assert (
        "Zinchenko is on loan, and cannot face his parent club (Arsenal) in GW22." in facts[field]
    )


@pytest.mark.parametrize("tool", ["pick_lineup", "analyze_team"])
async def test_an_unclear_name_in_a_typed_squad_gets_a_button_for_each_namesake(toolbox, tool):
    snapshot, now = projected("demo")
    shared = {"name": "Quill", "second_name": "Quill", "known_name": "", "minutes": 90}
    star, *defenders = (p for p in snapshot.players.values() if p.position == "DEF")
    for player in defenders[:2]:
        snapshot = changed(snapshot, player, **shared, ownership_percent=0.1, price_tenths=40)
    card = await toolbox(with_forecast(snapshot, now), now).card(tool, typed=f"{star.name}, Quill")
    assert all(f'data-ask="{player.first_name} Quill (' in card for player in defenders[:2])
