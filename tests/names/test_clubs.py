import pytest

from fpldata.names import find_club, split_clubs
from tests.names.typed_names import club_nicknames


def test_every_listed_nickname_finds_its_club(season):
    listed = dict(club_nicknames())
    assert {"tottenham", "forest", "man u"} < listed.keys()
    assert {typed: find_club(season, typed.title()).match.name for typed in listed} == listed


@pytest.mark.parametrize("typed", ["West Ham", "wolves", "Burnley", "Barcelona", ""])
def test_a_club_outside_the_league_is_not_found(season, typed):
    found = find_club(season, typed)
    assert (found.match, found.candidates) == (None, ())


@pytest.mark.parametrize("typed", ["blues", "reds", "afc", "manchester"])
def test_a_shared_nickname_gives_the_candidates(season, typed):
    assert find_club(season, typed).ambiguous


def test_a_misspelt_club_is_found(season):
    assert find_club(season, "Totenham").match.name == "Spurs"


def test_a_list_of_clubs_is_split_where_names_end(season):
    assert split_clubs(season, "man city aston villa, spurs") == [
        "man city",
        "aston villa",
        "spurs",
    ]
    assert split_clubs(season, "Brighton and Hove Albion") == ["Brighton and Hove Albion"]
