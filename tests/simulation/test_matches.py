"""Drawn matches keep the forecast's means, and players move together as real ones do."""

from functools import cache

import numpy as np
import pytest

from fpldata.forecast.assumptions import AssumedMinutes, AssumedReturns, Assumptions
from fpldata.forecast.expected import Forecast
from fpldata.game import Position
from fpldata.names import find_player
from fpldata.simulation.gameweek import combine_matches, draw_fixture
from tests.plugins.forecast import projected

DOUBLE, DRAWS = 33, 2000


def player(name):
    return find_player(projected()[0], name).match


@cache
def simulate(assumptions=None, seed=0):
    forecast = Forecast(*projected(), assumptions=assumptions or Assumptions())
    rates = (forecast.match_rates(f.id) for f in forecast.snapshot.gameweek_fixtures(DOUBLE))
    return forecast, combine_matches((draw_fixture(each, DRAWS, seed) for each in rates), DRAWS)


def points_of(draws, name):
    return draws.points[:, draws.player_ids.tolist().index(player(name).id)]


def test_each_players_mean_and_chance_of_playing_are_the_forecasts():
    forecast, draws = simulate()
    weeks = [forecast.week(i, DOUBLE) for i in draws.player_ids.tolist()]
    assert draws.points.mean(axis=0) == pytest.approx([w.points for w in weeks], abs=0.02)
    single = [week.matches == 1 for week in weeks]
    assert draws.played.mean(axis=0)[single] == pytest.approx(
        [week.play_chance for week in weeks if week.matches == 1], abs=0.05
    )
    assert not draws.points[~draws.played].any()


def test_means_follow_the_users_assumptions_and_other_matches_stay_as_drawn():
    assumptions = Assumptions(
        minutes=(AssumedMinutes(player_id=player("Haaland").id, minutes=0, gameweeks=(DOUBLE,)),),
        returns=(AssumedReturns(player_id=player("Cherki").id, factor=1.5, gameweeks=(DOUBLE,)),),
    )
    (forecast, draws), (_, plain) = simulate(assumptions), simulate()
    assert player("Haaland").id not in draws.player_ids
    expected = forecast.points(player("Cherki").id, DOUBLE)
    assert points_of(draws, "Cherki").mean() == pytest.approx(expected, abs=0.02)
    assert expected > points_of(plain, "Cherki").mean() + 1
    assert (points_of(draws, "Bowen") == points_of(plain, "Bowen")).all()


def test_a_defence_shares_its_clean_sheets_and_loses_them_to_the_opposing_attack():
    _, draws = simulate()
    names = ("Pickford", "Tarkowski", "Salah", "Bowen")
    together, against, apart = np.corrcoef([points_of(draws, name) for name in names])[0, 1:]
    assert together > 0.3
    assert against < -0.1
    assert abs(apart) < 0.08


def test_a_side_seldom_fields_two_goalkeepers():
    forecast, draws = simulate()
    keepers = [
        p.club_id == player("Pickford").club_id and p.position is Position.GKP
        for p in map(forecast.snapshot.players.get, draws.player_ids.tolist())
    ]
    assert sum(keepers) > 1
    assert (draws.played[:, keepers].sum(axis=1) == 1).mean() > 0.95


def test_a_seed_gives_the_same_draws_and_another_gives_others():
    again = simulate.__wrapped__()[1]
    assert (again.points == simulate()[1].points).all()
    assert (again.points != simulate(seed=1)[1].points).any()
