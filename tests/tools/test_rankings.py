from collections import Counter

import pytest

from fpldata.game import Position, Status
from fpldata.names import find_player
from fpldata.stats.bookings import next_ban
from fpldata.stats.measures import Measure
from tests.plugins.recordings import recorded


async def rows(tools, **arguments):
    return (await tools.facts("rank_players", **arguments))["players"]


async def test_the_best_midfielders_are_a_short_list_in_order(tools):
    call = await tools.call("rank_players", position="mids")
    expected = [player["expected_points"] for player in call.facts["players"]]
    assert {player["position"] for player in call.facts["players"]} == {"MID"}
    assert expected == sorted(expected, reverse=True)
    assert len(expected) == 10
    assert len(call.text) < 2200


@pytest.mark.parametrize("measure", Measure)
@pytest.mark.parametrize("last", [None, 4])
async def test_every_measure_sorts_both_ways(tools, measure, last):
    for order, descending in (("highest", True), ("lowest", False)):
        found = await rows(tools, sort=measure, order=order, last_gameweeks=last)
        figures = [row["points" if last and measure == "form" else measure] for row in found]
        assert figures == sorted(figures, reverse=descending)


async def test_overperformers_over_five_gameweeks_match_a_plain_sum(tools):
    snapshot, surplus = tools.ctx.snapshot, Counter()
    for match in snapshot.season.matches:
        if snapshot.fixtures[match.fixture_id].gameweek >= 28:
            surplus[match.player_id] += match.goals - match.xg
    result = await tools.facts("rank_players", sort="goals_minus_xg", last_gameweeks=5, limit=3)
    assert "GW28-32" in result["sorted_by"]
    assert [(row["name"], row["goals_minus_xg"]) for row in result["players"]] == [
        (snapshot.players[player_id].name, pytest.approx(figure, abs=0.051))
        for player_id, figure in surplus.most_common(3)
    ]


async def test_filters_are_inclusive_and_all_apply(tools):
    bounds = {"min_price": 4.5, "max_price": 5.1, "max_owned_pct": 5, "min_minutes": 900}
    result = await tools.facts("rank_players", position="DEF", available_only=True, **bounds)
    assert result["matching"] == sum(
        p.position is Position.DEF
        and p.status is Status.AVAILABLE
        and 45 <= p.price_tenths <= 51
        and p.ownership_percent <= 5
        and p.minutes >= 900
        for p in tools.ctx.snapshot.players.values()
    )
    assert "£4.5m to £5.1m, owned overall by 5% or less, 900+ minutes" in result["filters"]


async def test_a_rate_needs_minutes_behind_it_and_says_how_many(tools):
    result = await tools.facts("rank_players", sort="goals", per="90")
    best = result["players"][0]
    assert result["filters"] == "860+ minutes"
    assert best["goals_per_90"] == round(90 * best["goals"] / best["minutes"], 2)


async def test_value_is_points_for_each_million(tools):
    best = (await rows(tools, sort="points", per="million"))[0]
    assert best["points_per_million"] == round(best["points"] / best["price"], 1)


async def test_in_a_blank_nobody_without_a_match_is_recommended(tools, toolbox):
    snapshot = tools.ctx.snapshot
    before_the_blank = toolbox(snapshot, snapshot.gameweeks[33].deadline)
    found = await rows(before_the_blank, next_gameweeks=1, limit=25)
    assert "blank" not in {row["next_match"] for row in found}


async def test_the_users_own_minutes_move_a_ranking(tools, toolbox):
    best = (await rows(tools, next_gameweeks=1))[0]["name"]
    benched = {find_player(tools.ctx.snapshot, best).match.id: 0}
    doubting = toolbox(tools.ctx.snapshot, tools.ctx.now, minutes_overrides=benched)
    assert best not in [row["name"] for row in await rows(doubting, next_gameweeks=1)]


async def test_in_preseason_form_gives_way_to_last_seasons_points(tools_on):
    result = await tools_on("2026-27-preseason-july").facts("rank_players", sort="form")
    assert "instead of form" in result["note"]
    assert "Past figures cover last season" in result["sorted_by"]
    assert "last season's" in result["note"]
    assert result["players"][0]["points"] > 200


async def test_with_no_forecast_it_ranks_by_points_and_says_so(tools_on):
    result = await tools_on(projections=()).facts("rank_players")
    assert result["note"].endswith("Sorted by points instead.")


async def test_four_yellows_threaten_a_ban_only_until_the_clubs_nineteenth_match(tools, tools_on):
    midway = tools_on("2025-26-gw19-in-play").ctx.snapshot
    on_four = [player for player in midway.players.values() if player.yellow_cards == 4]
    for player in on_four:
        played = sum(fixture.over for fixture in midway.club_fixtures(player.club_id))
        assert next_ban(midway, player).yellow_cards == (5 if played < 19 else 10)
    assert {next_ban(midway, player).yellow_cards for player in on_four} == {5, 10}
    assert not any("at 5" in row["ban"] for row in await rows(tools, yellow_cards=4))


async def test_a_replacement_for_somebody_unowned_costs_no_more(tools):
    found = await rows(tools, replacing="joao pedro", limit=25)
    assert {row["position"] for row in found} == {"FWD"}
    assert max(row["price"] for row in found) <= 7.7
    assert "João Pedro" not in [row["name"] for row in found]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"min_price": 8, "max_price": 5}, "is above the maximum"),
        ({"limit": 500}, "less than or equal to 25"),
        ({"sort": "form", "per": "90"}, "no figure per 90"),
        ({"clubs": ["Barcelona"]}, "The clubs are Arsenal"),
        ({"own_squad": True}, "No team is linked"),
    ],
)
async def test_a_bad_request_gets_advice(tools, arguments, advice):
    assert advice in (await tools.call("rank_players", **arguments)).error


async def test_an_empty_ranking_says_what_to_do(tools):
    assert "Loosen a filter" in await tools.card("rank_players", min_price=20)


async def test_several_positions_and_all_clubs_but_one(tools):
    found = await rows(tools, sort="points", position=["def", "mids"], exclude_clubs=["arsenal"])
    assert {row["position"] for row in found} == {"DEF", "MID"}
    assert "ARS" not in {row["club"] for row in found}
    assert "ARS" in {row["club"] for row in await rows(tools, sort="points", position="def")}


async def test_last_seasons_ranking_is_of_last_seasons_totals(toolbox):
    snapshot, now = recorded("2026-27-gw1-day1-done")
    totals = [
        (row.defensive_actions, snapshot.players[row.player_id])
        for row in snapshot.season.past_seasons
        if row.start_year == 2025
    ]
    best = sorted((-total, p.name) for total, p in totals if p.position is Position.DEF)[:3]
    result = await toolbox(snapshot, now).facts(
        "rank_players", sort="defcon_hit_pct", position="DEF", last_season=True, limit=3
    )
    assert [(-row["defensive_actions"], row["name"]) for row in result["players"]] == best
    assert "2025/26" in result["sorted_by"]


@pytest.mark.parametrize("arguments", [{"sort": "price"}, {"last_gameweeks": 5}])
async def test_what_is_not_kept_of_last_season_is_refused(tools, arguments):
    call = await tools.call("rank_players", last_season=True, **arguments)
    assert call.fault == "refused"
    assert "last season" in call.error
