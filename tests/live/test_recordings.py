"""Our scores and tables against FPL's, for real managers."""

import json
import re

import pytest

from fpldata.api.managers import Picks
from fpldata.api.payloads import decode
from fpldata.managers.points import score_picks
from fpldata.stats.scoreboard import scoreboard
from tests.plugins.recordings import MAIN, RECORDINGS, recorded, recorded_page
from tests.plugins.tools import card_html


def recorded_picks(name, entry_id, gameweek):
    return decode(recorded_page(name, f"entry/{entry_id}/event/{gameweek}/picks"), Picks)


def test_every_manager_week_gets_the_official_score_and_substitutions():
    snapshot, _ = recorded(MAIN)
    weeks = [recorded_picks(MAIN, e, week) for e in range(1001, 1019) for week in range(1, 33)]
    sheets = [score_picks(scoreboard(snapshot, each.week.gameweek), each) for each in weeks]

    assert len(sheets) == 576
    assert all(sheet.computed for sheet in sheets)
    assert [sheet.points for sheet in sheets] == [picks.week.points for picks in weeks]
    assert sum(bool(picks.substitutions) for picks in weeks) > 100
    # FPL lists substitutions under a Bench Boost too, where they change nothing.
    for sheet in (sheet for sheet in sheets if sheet.picks.chip != "bboost"):
        came_on = {sub.on_id for sub in sheet.picks.substitutions}
        assert came_on <= set(sheet.lineup.bench)
        assert set(sheet.fielded.substitutes.values()) == came_on


async def test_a_finished_week_with_no_match_data_gets_the_official_score(recording):
    name = "2025-26-season-over"
    facts = await recording(name).facts("get_points", entry=1019, gameweek=20)

    week = recorded_picks(name, 1019, 20).week
    assert (facts["points"], facts["hit"]) == (week.points, week.hit)
    assert "FPL's own score" in facts["note"]
    assert not any("points" in player for player in facts["players"])


async def test_live_points_are_ahead_of_the_picks_and_count_the_feeds_bonus_once(recording):
    name = "2026-27-gw1-in-play"
    facts = await recording(name).facts("get_points", entry=1064)

    assert recorded_picks(name, 1064, 1).week.points == 5
    assert (facts["points"], facts["total_points"], facts["stage"]) == (17, 17, "in play")
    assert "Provisional" in facts["note"]


async def test_before_the_season_the_answer_is_the_first_deadline(recording):
    call = await recording("2026-27-preseason-august").call("get_points", entry=1069)

    assert call.error.startswith("GW1 has no points yet. Its deadline is Fri 21 Aug")


def recorded_rows(name, league):
    return json.loads(recorded_page(name, f"{league}/standings"))["standings"]["results"]


async def test_bonus_is_worked_out_for_a_feed_that_lacks_it(recording):
    box = recording("2025-26-gw19-in-play")

    [race, *_] = [
        m["bonus_race"] for m in (await box.facts("get_live"))["matches"] if "bonus_race" in m
    ]
    [leader] = (await box.facts("get_live", players=[race[0]["name"]]))["players"]

    [player] = [p for p in box.ctx.snapshot.players.values() if p.name == leader["name"]]
    feed = box.ctx.snapshot.matches(player.id)[-1]
    assert (feed.bonus, leader["bonus"], leader["points"]) == (0, 3, feed.points + 3)
    assert leader["bonus_is_provisional"]
    assert leader["matches"][0]["bps_rank"] == 1


async def test_every_score_is_the_fixtures_own_and_its_goals_include_own_goals(recording):
    box = recording(MAIN)
    weeks = [(await box.call("get_live", gameweek=week)).facts for week in range(1, 33)]
    matches = [match for week in weeks for match in week["matches"]]

    for match in matches:
        home, away = re.search(r"(\d+)-(\d+)", match["match"]).groups()
        goals = sum(int(each.partition("×")[2] or 1) for each in match.get("goals", ()))
        assert goals == int(home) + int(away), match
    assert any("(own goal)" in goal for match in matches for goal in match.get("goals", ()))


@pytest.mark.parametrize("name", [MAIN, "2026-27-gw1-day1-done"])
async def test_our_table_has_fpls_totals(recording, name):
    box = recording(name)
    official = recorded_rows(name, "leagues-classic/2001")

    pages = [
        await box.facts("get_league", league="2001", from_place=n)
        for n in range(1, len(official), 20)
    ]

    rows = [row for page in pages for row in page["rows"]]
    assert {r["entry"]: r["total"] for r in rows} == {r["entry"]: r["total"] for r in official}
    assert all("captain" in row for row in rows)


async def test_standings_rows_need_no_id_and_rivals_need_no_picks(recording):
    name = "2026-27-gw1-in-play"
    official = recorded_rows(name, "leagues-classic/2004")

    facts = await recording(name).facts("get_league", league="2004")

    assert not any("id" in row for row in official)
    assert facts["managers"] == len(official)
    assert facts["rows"][0]["total"] == official[0]["total"]
    assert "ownership" not in facts  # One manager's picks are no league's.


async def test_a_league_of_the_users_that_fpl_withholds_is_not_called_unknown(
    replay, manager, alice
):
    replay(name := "2025-26-season-over")
    box = await manager(*recorded(name), alice, 1019)

    assert "FPL did not give the table of" in (await box.call("get_league")).error


async def test_a_real_head_to_head_league_pairs_everyone(recording):
    facts = await recording("2026-27-gw1-day1-done").facts("get_league", league="2003")

    assert facts["managers"] == 30
    assert [side["points"] for side in facts["matches"][0]["sides"]] == [6, 9]


async def test_before_the_season_a_league_lists_who_has_joined(recording):
    facts = await recording("2026-27-preseason-august").facts("get_league", league="2005")

    assert facts["note"] == "This league starts scoring in GW1."
    assert facts["rows"][0].keys() == {"name", "manager", "entry"}


@pytest.mark.parametrize("name", RECORDINGS)
async def test_at_every_recorded_moment_each_command_answers_or_explains(
    replay, manager, alice, name
):
    replay(name)
    entry_id = next((n for n in range(1001, 1100) if recorded_page(name, f"entry/{n}")), None)
    box = await manager(*recorded(name), alice, entry_id)

    for typed in ("/live", "/live matches", "/rank", "/league", "/rival", "/prices", "/news"):
        [call] = await box.command(typed)
        assert call.fault == "refused" or card_html(call).strip(), call


async def test_a_player_who_was_taken_off_is_not_called_playing(recording):
    facts = await recording("2025-26-gw19-in-play").facts("get_live", players=["saka", "raya"])

    assert [(p["minutes"], p["state"]) for p in facts["players"]] == [
        (82, "played"),
        (90, "playing"),
    ]
