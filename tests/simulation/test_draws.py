"""Matches are drawn once and shared, and in a gameweek only what is left of them is drawn."""

import numpy as np
import pytest
from msgspec.structs import replace

from fpldata.demo.calendar import IN_PLAY
from fpldata.forecast.assumptions import AssumedMinutes, AssumedReturns, Assumptions
from fpldata.forecast.expected import Forecast
from fpldata.game import Position
from fpldata.names import find_player
from fpldata.simulation import draws
from fpldata.simulation.draws import DRAWS, WeekDraws, get_batch
from fpldata.simulation.gameweek import draw_fixture
from fpldata.simulation.in_play import MatchState, draw_rest
from fpldata.snapshot import Snapshot
from fpldata.stats.scoreboard import scoreboard
from tests.plugins.demo import demo_snapshot
from tests.plugins.forecast import projected, with_forecast

DOUBLE = 33


def player(name):
    return find_player(projected()[0], name).match


def batches(forecast):
    fixtures = forecast.snapshot.gameweek_fixtures(DOUBLE)
    return {fixture.id: get_batch(forecast, fixture, None, 0) for fixture in fixtures}


def redrawn(forecast):
    plain = batches(Forecast(*projected()))
    return {i for i, batch in batches(forecast).items() if batch is not plain[i]}


def assuming(**assumed):
    return Forecast(*projected(), assumptions=Assumptions(**assumed))


def test_an_assumption_redraws_only_the_match_that_it_touches():
    haaland = player("Haaland")
    second = projected()[0].club_fixtures_in(haaland.club_id, DOUBLE)[1].id
    rested = AssumedMinutes(player_id=haaland.id, minutes=0, gameweeks=(DOUBLE,), fixture_id=second)
    forecast = assuming(minutes=(rested,))
    assert redrawn(forecast) == {second}
    drawn = WeekDraws(forecast, DOUBLE, batches=2).player(haaland.id)
    assert drawn.points.mean() == pytest.approx(forecast.points(haaland.id, DOUBLE), abs=0.02)


def test_a_new_version_whose_rates_hardly_moved_keeps_its_draws():
    snapshot, now = projected()
    nudged = AssumedReturns(player_id=player("Haaland").id, factor=1.002, gameweeks=(DOUBLE,))
    later = Snapshot(replace(snapshot.season, version=snapshot.version + 1))
    assert not redrawn(Forecast(later, now, assumptions=Assumptions(returns=(nudged,))))


def test_the_cache_lets_go_of_the_least_recently_used(monkeypatch):
    monkeypatch.setattr(draws, "MAX_BATCHES_HELD", 2)
    monkeypatch.setattr(draws, "cache", draws.DrawCache())
    forecast = Forecast(*projected())
    a, b, c = forecast.snapshot.gameweek_fixtures(DOUBLE)[:3]
    first_a, first_b, _, _, last_a, last_b = (
        get_batch(forecast, fixture, None, 0) for fixture in (a, b, a, c, a, b)
    )
    assert last_a is first_a
    assert last_b is not first_b
    assert (last_b.points == first_b.points).all()


def test_a_better_defence_keeps_more_drawn_clean_sheets():
    keeper = player("Pickford")
    better = AssumedReturns(club_id=keeper.club_id, factor=1.5, part="defence", gameweeks=(DOUBLE,))
    plain, assumed = (
        forecast.projections(keeper.id, DOUBLE)[0].club_clean_sheet_chance
        for forecast in (Forecast(*projected()), assuming(returns=(better,)))
    )
    assert assumed == pytest.approx(1.5 * plain, abs=0.01)


@pytest.mark.parametrize("name", ["demo", "2025-26-gw19-in-play", "2026-27-gw1-in-play"])
def test_what_has_happened_stands_and_the_rest_is_drawn(name):
    live = with_forecast(demo_snapshot(IN_PLAY), IN_PLAY), IN_PLAY
    snapshot, now = live if name == "demo" else projected(name)
    forecast, board = (
        Forecast(snapshot, now),
        scoreboard(snapshot, snapshot.current_gameweek(now).id),
    )
    week, states = WeekDraws(forecast, board.week.id), set()
    for each in snapshot.players.values():
        tally, drawn = board.tally(each.id), week.player(each.id)
        states.add(tally.state)
        assert drawn.played.all() or not tally.has_played
        if tally.state == "to play":
            expected = tally.points + sum(
                match.points
                for match in forecast.projections(each.id, board.week.id)
                if match.fixture_id in {fixture.id for fixture in tally.unfinished}
            )
            assert drawn.points.mean() == pytest.approx(expected, abs=0.08)
        elif all(snapshot.fixtures[match.fixture_id].over for match in tally.matches):
            assert tally.unfinished or (drawn.points == tally.points).all()
        elif not tally.unfinished:  # He has gone off, so only his bonus can change.
            assert set(drawn.points - tally.points + tally.bonus) <= {0, 1, 2, 3}
    assert states >= {"to play", "playing", "played"}


def start_match(minute):
    """The likeliest elevens, with nothing scored by that minute."""
    forecast = Forecast(*projected())
    rates = forecast.match_rates(forecast.snapshot.gameweek_fixtures(DOUBLE)[0].id)
    sixty, home = rates.expect()["sixty_chance"], rates.about["home"]
    starts = np.zeros(len(sixty), dtype=bool)
    for side in (home, ~home):
        starts[np.argsort(-sixty * side)[:11]] = True
    kept = starts * (minute >= 60) * 1.0
    so_far = dict.fromkeys(
        ("bonus", "bps", "goals_conceded", "saves", "defensive_actions"), 0 * kept
    )
    so_far |= {
        "points": starts + kept * (1 + rates.score("clean_sheets")[:, 0]),
        "minutes": starts * float(minute),
        "clean_sheets": kept,
        "starts": starts,
        "appeared": starts,
        "can_score": np.ones_like(starts),
    }
    return (
        rates,
        starts,
        draw_rest(rates, MatchState(minute, so_far), DRAWS, np.random.default_rng(0)),
    )


def test_a_match_that_has_just_begun_scores_as_one_that_has_not():
    rates, _, rest = start_match(1)
    whole = draw_fixture(rates, DRAWS)
    assert rest.points.sum(axis=1).mean() == pytest.approx(
        whole.points.sum(axis=1).mean(), rel=0.08
    )


def test_a_clean_sheet_grows_safer_as_the_match_goes_on():
    def share_kept(minute):
        rates, starts, rest = start_match(minute)
        keeper = np.flatnonzero(starts & (rates.about["position"] == list(Position).index("GKP")))[
            0
        ]
        return (rest.points[:, keeper] >= 5).mean()

    assert share_kept(10) + 0.2 < share_kept(65) < 0.85 < share_kept(89) < 1
