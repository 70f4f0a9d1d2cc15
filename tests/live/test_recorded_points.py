"""Our scores against FPL's, for real managers."""

import pytest

from fpldata.api.managers import Picks
from fpldata.api.payloads import decode
from fpldata.managers.points import score_picks
from fpldata.scoreboard import scoreboard
from tests.plugins.recordings import MAIN, recorded, recorded_page


def recorded_picks(name, entry_id, gameweek):
    return decode(recorded_page(name, f"entry/{entry_id}/event/{gameweek}/picks"), Picks)


@pytest.fixture
def recording(replay, toolbox):
    def load(name):
        replay(name)
        return toolbox(*recorded(name))

    return load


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
