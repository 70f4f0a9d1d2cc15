from functools import partial

import pytest
from msgspec.structs import replace

from fpldata.api.season import read_season
from fpldata.game import Position
from fpldata.store import load_snapshot, published
from fpldata.store.database import load_season, save_season
from tests.data.conftest import DAY_ONE, GW19
from tests.plugins.recordings import MAIN, RECORDINGS, recorded, recorded_page

HAALAND = 223094


@pytest.mark.parametrize("name", RECORDINGS)
def test_every_recording_is_a_whole_season(name):
    snapshot, _ = recorded(name)
    assert snapshot.name == name[:7].replace("-", "/")
    assert (len(snapshot.clubs), len(snapshot.gameweeks), len(snapshot.fixtures)) == (20, 38, 380)
    assert snapshot.players_by_code[HAALAND].name == "Haaland"
    assert snapshot.rules.max_free_transfers == 5
    assert snapshot.rules.positions[Position.DEF].scoring["goals"] == 6
    assert len(snapshot.rules.chips) == 8
    assert all(snapshot.fixtures[match.fixture_id].started for match in snapshot.season.matches)
    assert published.decode(published.encode(snapshot.season)) == snapshot.season


@pytest.mark.parametrize("name", RECORDINGS)
def test_every_recording_refreshes_into_postgres_and_redis(fpl, name):
    fpl.move_to(name)
    assert fpl.refresh().status == "done"
    whole, _ = recorded(name)
    snapshot = load_snapshot()
    assert snapshot.season == load_season()
    assert snapshot.fixtures == whole.fixtures
    assert snapshot.players
    for player in snapshot.players.values():
        assert player == whole.players[player.id]
        assert snapshot.matches(player.id) == whole.matches(player.id)
        assert snapshot.past_seasons(player.id) == whole.past_seasons(player.id)


@pytest.mark.parametrize("name", [MAIN, DAY_ONE, "2026-27-gw1-in-play"])
def test_a_players_matches_add_up_to_his_totals(name):
    snapshot, _ = recorded(name)
    assert not snapshot.season.history_gaps
    for player in snapshot.players.values():
        matches = snapshot.matches(player.id)
        assert sum(match.points for match in matches) == player.points
        assert sum(match.minutes for match in matches) == player.minutes


def test_pages_that_disagree_about_a_match_under_way_are_no_gap():
    snapshot, _ = recorded(GW19)
    assert not snapshot.season.history_gaps


def test_history_that_fpl_lacks_is_a_known_gap():
    snapshot, _ = recorded("2025-26-season-over")
    haaland = snapshot.players_by_code[HAALAND]
    assert haaland.id in snapshot.season.history_gaps
    assert haaland.id in snapshot.season.past_season_gaps
    assert [snapshot.fixtures[m.fixture_id].gameweek for m in snapshot.matches(haaland.id)] == [38]


@pytest.mark.parametrize("name", ["2026-27-preseason-july", "2026-27-preseason-august"])
def test_pre_season_has_last_seasons_totals_and_no_matches(name):
    snapshot, now = recorded(name)
    assert snapshot.current_gameweek(now) is None
    assert snapshot.next_gameweek(now).id == 1
    assert snapshot.players_by_code[HAALAND].points > 200
    assert not snapshot.season.matches
    assert not snapshot.season.history_gaps


def test_advice_is_for_the_next_deadline_and_none_follows_the_last():
    snapshot, now = recorded(MAIN)
    assert snapshot.current_gameweek(now).finished
    assert snapshot.next_gameweek(now).id == 33
    snapshot, now = recorded("2025-26-season-over")
    assert snapshot.next_gameweek(now) is None


def test_doubles_blanks_and_a_postponed_match_are_where_fpl_has_them():
    snapshot, _ = recorded(MAIN)
    assert [len(snapshot.gameweek_fixtures(n)) for n in (33, 34)] == [13, 7]
    [postponed] = snapshot.gameweek_fixtures(None)
    assert postponed.kickoff is None
    assert snapshot.club_fixtures(postponed.home_id)[-1] == postponed


def test_a_movers_old_matches_keep_his_old_club():
    snapshot, _ = recorded(MAIN)
    semenyo = next(p for p in snapshot.players.values() if p.name == "Semenyo")
    clubs = []
    for match in snapshot.matches(semenyo.id):
        fixture = snapshot.fixtures[match.fixture_id]
        clubs.append(snapshot.clubs[fixture.home_id if match.home else fixture.away_id].short_name)
    assert set(clubs[:20]) == {"BOU"}
    assert set(clubs[-8:]) == {"MCI"}


def test_the_gameweeks_pages_stand_in_for_the_players_own():
    get = partial(recorded_page, MAIN)
    filled = read_season(lambda path: None if "element-summary" in path else get(path))
    exact = recorded(MAIN)[0].season.matches
    assert not filled.history_gaps
    assert any(match.estimated for match in filled.matches)
    for ours, theirs in zip(filled.matches, exact, strict=True):
        assert (ours.points, ours.minutes, ours.goals) == (
            theirs.points,
            theirs.minutes,
            theirs.goals,
        )
        if theirs.minutes and not ours.estimated:
            assert replace(ours, price_tenths=theirs.price_tenths) == theirs
    assert sum(m.xg for m in filled.matches) == pytest.approx(sum(m.xg for m in exact))


def test_a_full_season_comes_back_from_postgres_as_it_went_in(db):
    season = recorded(DAY_ONE)[0].season
    saved = save_season(season, None)
    assert load_season() == saved == replace(season, version=saved.version)


def test_fpls_placeholder_is_not_a_set_piece_note():
    assert not any(recorded("2026-27-gw1-in-play")[0].season.set_piece_notes.values())
    assert any(recorded()[0].season.set_piece_notes.values())


async def test_between_matches_every_card_gives_one_stage(toolbox):
    box = toolbox(*recorded("2026-27-gw1-day1-done"))

    state = (await box.facts("get_gameweek", gameweek=1))["state"]

    assert state == (await box.facts("get_live"))["stage"] == "in play"
