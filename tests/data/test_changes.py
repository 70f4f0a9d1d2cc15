from datetime import timedelta

import pytest

from fpldata.changes import changes_since, watched_since
from fpldata.store import load_snapshot
from tests.data.conftest import GW19, RAYA, row


@pytest.fixture
def changes(fpl, settings):
    """Refreshes a day later, and gives what changed since."""
    fpl.refresh()

    def a_day_later(player_ids=None):
        settings.FPL_NOW += timedelta(days=1)
        fpl.refresh()
        return changes_since(load_snapshot(), settings.FPL_NOW, player_ids)

    return a_day_later


def test_each_change_is_recorded_once_with_what_it_was_before(fpl, changes, settings):
    first_read, before = settings.FPL_NOW, load_snapshot().players[RAYA]
    fpl.edit_player(RAYA, now_cost=99, team=2, penalties_order=1, selected_by_percent="1.0")
    price, club, set_pieces = changes()
    assert (price.kind, price.player_id) == ("price", RAYA)
    assert (price.before, price.after) == (
        {"price_tenths": before.price_tenths},
        {"price_tenths": 99},
    )
    assert (club.before, club.after) == ({"club_id": 1}, {"club_id": 2})
    assert set_pieces.after["penalty_order"] == 1
    assert changes() == []
    assert watched_since(load_snapshot()) == first_read
    assert changes_since(load_snapshot(), first_read) == [price, club, set_pieces]


def test_a_flag_carries_its_news_and_fit_is_fit_however_fpl_writes_it(fpl, changes):
    fpl.edit_player(RAYA, chance_of_playing_next_round=100)
    assert changes() == []
    fpl.edit_player(RAYA, status="d", chance_of_playing_next_round=50, news="Knock")
    [flag] = changes()
    assert flag.after == {"status": "doubtful", "chance_of_playing": 50, "news": "Knock"}
    fpl.edit_player(RAYA, news="Ankle")
    assert [(each.kind, each.after) for each in changes()] == [("news", {"news": "Ankle"})]


def test_a_squads_changes_are_its_players_their_fixtures_and_the_deadlines(fpl, changes, settings):
    def edit(page):
        row(page["events"], 19)["deadline_time"] = "2027-01-01T18:30:00Z"
        page["elements"].append(row(page["elements"], 2) | {"id": 900, "code": 900})

    snapshot = load_snapshot()
    theirs = snapshot.club_fixtures(1)[-1]
    other = next(f for f in snapshot.gameweek_fixtures(38) if f != theirs)
    for fixture in (theirs, other):
        fpl.edit_fixture(fixture.id, event=None, kickoff_time=None)
    fpl.edit_player(2, now_cost=99)
    fpl.edit("bootstrap-static", edit)
    postponed, deadline = changes([RAYA])
    assert (postponed.fixture_id, postponed.after["gameweek"]) == (theirs.id, None)
    assert (deadline.gameweek, deadline.after) == (19, {"deadline": "2027-01-01T18:30:00Z"})
    everything = [change.kind for change in changes_since(load_snapshot(), settings.FPL_NOW)]
    assert everything == ["price", "new player", "fixture", "fixture", "deadline"]


def test_another_season_is_no_change_to_anyone(fpl, changes, settings):
    fpl.move_to(GW19)
    assert changes() == []
