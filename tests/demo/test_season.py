"""The fictional season keeps the game's rules, and has the cases that it promises."""

import json
import os
import subprocess
import sys
import zlib
from collections import Counter

import pytest

from fpldata.api.managers import Picks
from fpldata.api.payloads import decode
from fpldata.demo import people
from fpldata.demo.api import respond
from fpldata.demo.calendar import (
    BEFORE_DEADLINE,
    BLANK_GAMEWEEK,
    DOUBLE_GAMEWEEK,
    IN_PLAY,
    PRE_SEASON,
)
from fpldata.game import Status
from fpldata.managers.points import score_picks
from fpldata.rules.squads import formation_violations
from fpldata.stats.scoreboard import scoreboard
from tests.plugins.demo import demo_snapshot

WORK_LEAGUE = people.LEAGUES[people.WORK_LEAGUE_ID].entry_ids


def page(path, now=BEFORE_DEADLINE):
    return json.loads(respond(path, now))


def test_another_process_makes_the_same_season():
    script = (
        "import zlib; from fpldata.demo import DEMO_NOW; from fpldata.demo.api import respond;"
        "print(zlib.crc32(respond('entry/101/history/', DEMO_NOW)))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "1"}

    printed = subprocess.check_output([sys.executable, "-c", script], env=environment)

    assert int(printed) == zlib.crc32(respond("entry/101/history/", BEFORE_DEADLINE))


def test_players_totals_are_the_sums_of_their_matches():
    snapshot = demo_snapshot()

    for player in snapshot.players.values():
        matches = snapshot.matches(player.id)
        assert player.points == sum(match.points for match in matches)
        assert player.minutes == sum(match.minutes for match in matches)
    assert not snapshot.season.history_gaps


def test_every_score_that_it_publishes_follows_from_its_matches():
    snapshot = demo_snapshot()

    for entry_id in WORK_LEAGUE:
        for week in range(people.manager(entry_id).first_gameweek, 17):
            picks = decode(respond(f"entry/{entry_id}/event/{week}/picks/", BEFORE_DEADLINE), Picks)
            sheet = score_picks(scoreboard(snapshot, week), picks)
            starters = [snapshot.players[id_] for id_ in sheet.lineup.starters]
            assert (sheet.computed, sheet.points) == (True, picks.week.points)
            assert not formation_violations(snapshot.rules, starters)
            assert picks.week.bank_tenths >= 0


def test_a_blank_a_double_and_a_postponement_lie_ahead():
    counts = Counter(fixture.gameweek for fixture in demo_snapshot().fixtures.values())

    assert (counts[BLANK_GAMEWEEK], counts[DOUBLE_GAMEWEEK], counts[None]) == (7, 12, 1)
    assert counts.total() == 380


def test_it_has_flags_of_each_kind_and_names_that_are_shared():
    players = demo_snapshot().players.values()

    assert {player.status for player in players} == set(Status) - {Status.NOT_IN_SQUAD}
    assert {name for name, n in Counter(p.name for p in players).items() if n > 1} == {
        "Marsh",
        "Fielding",
    }


def test_one_manager_joined_late():
    entry = f"entry/{people.LATE_JOINER_ID}"

    assert (
        page(f"{entry}/")["started_event"] == page(f"{entry}/history/")["current"][0]["event"] == 5
    )
    assert respond(f"{entry}/event/4/picks/", BEFORE_DEADLINE) is None


def test_a_real_transfer_has_left_one_manager_with_four_from_a_club():
    picks = page(f"entry/{people.FOUR_FROM_A_CLUB_ID}/event/16/picks/")["picks"]

    clubs = Counter(demo_snapshot().players[pick["element"]].club_id for pick in picks)
    assert max(clubs.values()) == 4


def test_one_league_runs_to_a_second_page():
    path = f"leagues-classic/{people.TWO_PAGE_LEAGUE_ID}/standings/?page_standings="

    pages = [page(f"{path}{number}")["standings"] for number in (1, 2)]

    assert [(len(each["results"]), each["has_next"]) for each in pages] == [(50, True), (7, False)]


def test_everyone_in_the_head_to_head_league_has_an_opponent_and_picks():
    matches = page(f"leagues-h2h-matches/league/{people.HEAD_TO_HEAD_ID}/?event=17", IN_PLAY)
    ids = [match[f"entry_{side}_entry"] for match in matches["results"] for side in (1, 2)]

    assert sorted(ids) == sorted(people.LEAGUES[people.HEAD_TO_HEAD_ID].entry_ids)
    assert {len(page(f"entry/{id_}/event/17/picks/", IN_PLAY)["picks"]) for id_ in ids} == {15}


def test_before_the_season_nothing_has_happened():
    league = page(f"leagues-classic/{people.WORK_LEAGUE_ID}/standings/", PRE_SEASON)

    assert (len(league["standings"]["results"]), len(league["new_entries"]["results"])) == (0, 17)
    assert page("entry/101/history/", PRE_SEASON)["current"] == []
    assert not any(fixture["started"] for fixture in page("fixtures/", PRE_SEASON))


@pytest.mark.parametrize(
    "path",
    [
        "entry/1/",
        "entry/101/event/17/picks/",
        "element-summary/9999/",
        "leagues-h2h/11/standings/",
        "leagues-classic/13/standings/",
        "my-team/101/",
    ],
)
def test_what_fpl_would_not_give_is_not_given(path):
    assert respond(path, BEFORE_DEADLINE) is None


@pytest.mark.parametrize("entry_id", [people.DEMO_ENTRY_ID, people.LATE_JOINER_ID])
def test_a_manager_is_in_the_overall_table_at_the_rank_that_their_own_page_gives(entry_id):
    entry = page(f"entry/{entry_id}/")
    rank = entry["summary_overall_rank"]

    rows = overall_rows((rank - 1) // 50 + 1) + overall_rows((rank - 1) // 50 + 2)

    [row] = [row for row in rows if row["entry"] == entry_id]
    assert (row["rank"], row["total"]) == (rank, entry["summary_overall_points"])


@pytest.mark.parametrize("number", [1, 200, 20_000, 188_000])
def test_every_place_in_the_overall_table_has_a_team_that_agrees_with_it(number):
    rows = overall_rows(number)

    assert len(rows) == 50
    assert [row["total"] for row in rows] == sorted((row["total"] for row in rows), reverse=True)
    for place, row in enumerate(rows, 50 * number - 49):
        week = page(f"entry/{row['entry']}/event/16/picks/")["entry_history"]
        assert (week["total_points"], week["overall_rank"]) == (row["total"], row["rank"])
        assert row["rank"] <= place


def overall_rows(number):
    return page(f"leagues-classic/314/standings/?page_standings={number}")["standings"]["results"]
