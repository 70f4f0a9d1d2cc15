"""A user's own view of minutes and returns, and outside projections blended with ours."""

import pytest

from fpldata.forecast.assumptions import (
    AssumedMinutes,
    AssumedReturns,
    Assumptions,
    OutsideProjection,
)
from fpldata.forecast.expected import CACHED_BLENDS, Forecast, ForecastTables
from fpldata.names import find_player
from tests.plugins.forecast import projected

DOUBLE = 33


def player(name):
    return find_player(projected()[0], name).match


def assuming(**assumptions):
    return Forecast(*projected(), assumptions=Assumptions(**assumptions))


@pytest.mark.parametrize("minutes", [0, 10, 45, 60, 80])
def test_minutes_hold_for_the_gameweeks_named_and_no_others(minutes):
    bowen = player("Bowen").id
    told = assuming(minutes=(AssumedMinutes(player_id=bowen, minutes=minutes, gameweeks=(35, 36)),))
    assert [told.week(bowen, n).minutes for n in (35, 36)] == pytest.approx([minutes] * 2, abs=0.2)
    assert told.week(bowen, 37) == assuming().week(bowen, 37)


def test_few_blends_are_kept_and_they_push_out_no_view_of_minutes():
    tables, bowen = ForecastTables(projected()[0]), player("Bowen").id
    view = Assumptions(minutes=(AssumedMinutes(player_id=bowen, minutes=0, gameweeks=(35,)),))
    oldest, *later = (
        Assumptions(outside=(OutsideProjection(bowen, 35, points),))
        for points in range(CACHED_BLENDS + 1)
    )
    held = {each: tables.assuming(each) for each in (view, oldest, *later)}
    assert all(tables.assuming(each) is held[each] for each in (view, *later))
    assert tables.assuming(oldest) is not held[oldest]


def test_minutes_for_one_match_of_a_double_leave_the_other():
    haaland = player("Haaland").id
    first, second = assuming().projections(haaland, DOUBLE)
    rested = AssumedMinutes(
        player_id=haaland, minutes=0, gameweeks=(DOUBLE,), fixture_id=second.fixture_id
    )
    assert assuming(minutes=(rested,)).points(haaland, DOUBLE) == first.points


def test_a_view_of_a_clubs_attack_moves_its_players_goals_and_nothing_of_anybody_elses():
    haaland, bowen = player("Haaland"), player("Bowen")
    more = AssumedReturns(club_id=haaland.club_id, factor=1.2, part="attack", gameweeks=(35,))
    plain, told = assuming(), assuming(returns=(more,))
    assert told.week(haaland.id, 35).attack_points == pytest.approx(
        1.2 * plain.week(haaland.id, 35).attack_points, abs=0.001
    )
    gains = told.weekly("points", [35, 36]) - plain.weekly("points", [35, 36])
    moved = {p.club_id for p, g in zip(told.snapshot.players.values(), gains, strict=True) if g[0]}
    assert moved == {haaland.club_id} != {bowen.club_id}
    assert not gains[:, 1].any()
    assert told.weekly("clean_sheet_chance", [35]) == pytest.approx(
        plain.weekly("clean_sheet_chance", [35])
    )


@pytest.mark.parametrize("weight", [0, 0.3, 1])
@pytest.mark.parametrize(
    ("name", "points", "minutes"),
    [("Haaland", 15, 170), ("Haaland", 0, None), ("Arrizabalaga", 4, None), ("Grealish", 3, 60)],
)
def test_outside_projections_are_blended_by_their_weight(name, points, minutes, weight):
    player_id = player(name).id
    outside = (OutsideProjection(player_id, DOUBLE, points, minutes),)
    blended = assuming(outside=outside, outside_weight=weight)
    ours = assuming().points(player_id, DOUBLE)
    expected = weight * points + (1 - weight) * ours
    assert blended.points(player_id, DOUBLE) == pytest.approx(expected, abs=0.01)


def test_a_users_own_minutes_have_the_last_word_over_outside_projections():
    haaland = player("Haaland").id
    told = assuming(
        outside=(OutsideProjection(haaland, DOUBLE, 15, 170),),
        minutes=(AssumedMinutes(player_id=haaland, minutes=0, gameweeks=(DOUBLE,)),),
    )
    assert told.points(haaland, DOUBLE) == 0
