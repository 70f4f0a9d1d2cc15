"""The season model: what it makes of a gap, a squad, chips and habits."""

import numpy as np
import pytest
from msgspec.structs import replace

from fpldata.advice.selection import pick_lineup
from fpldata.advice.squads import ProjectionWindow, template_squad
from fpldata.api.leagues import Member, Pairing
from fpldata.api.managers import EntryGameweek
from fpldata.forecast.expected import Forecast
from fpldata.game import Chip
from fpldata.managers.squad import Team
from fpldata.planner.problem import Plan, PlannedWeek
from fpldata.rules.lineups import Lineup, best_lineup
from fpldata.rules.transfers import Squad
from fpldata.simulation.chances import count_places, sample_match_points, simulate_gap
from fpldata.simulation.contenders import Contender, KnownWeek
from fpldata.simulation.contests import Contest
from fpldata.simulation.goals import Aim, follow, rank_captains_for
from fpldata.simulation.habits import guess_captains
from fpldata.simulation.season import SeasonModel
from tests.plugins.forecast import projected

LATEST, NEXT, LAST = 32, 33, 38
ALL_PLAYED = dict(zip(range(21, 25), Chip, strict=True))


@pytest.fixture(scope="module")
def forecast():
    return Forecast(*projected())


@pytest.fixture(scope="module")
def points(forecast):
    return ProjectionWindow(forecast, [NEXT]).totals


@pytest.fixture(scope="module")
def typical(forecast, points):
    lineup = best_lineup(forecast.snapshot.rules, template_squad(forecast.snapshot), points)
    return Contender(entry_id=1, kept=lineup, chips_played=ALL_PLAYED)


def gap(forecast, first, second, last=LAST, seed=0):
    model = SeasonModel(forecast, [first, replace(second, entry_id=2)], LATEST, last, seed)
    return simulate_gap(model.sample_totals())


def test_twins_have_even_chances_and_a_lead_is_safer_with_less_time_left(forecast, typical):
    twins = gap(forecast, typical, typical)
    assert twins.ahead + twins.level / 2 == pytest.approx(0.5, abs=0.01)
    leader = replace(typical, points_before=15)
    assert (
        0.55 < gap(forecast, leader, typical).ahead < gap(forecast, leader, typical, NEXT).ahead < 1
    )


def test_a_chip_in_hand_is_worth_its_points_by_the_end(forecast, typical):
    played = {week: chip for week, chip in ALL_PLAYED.items() if chip != Chip.BENCH_BOOST}
    holder = replace(typical, chips_played=played)
    assert gap(forecast, holder, typical).gaps.mean() == pytest.approx(10, abs=0.3)
    # Of the six weeks left, the double is the likeliest.
    assert 2 * 10 / 6 < gap(forecast, holder, typical, NEXT).gaps.mean() < 6


def test_a_manager_who_has_stopped_plays_no_chips_and_keeps_their_captain(
    forecast, typical, points
):
    weeks = tuple(EntryGameweek(gameweek=n, points=50, bank_tenths=0) for n in range(25, LATEST))
    odd = replace(typical.kept, captain_id=typical.kept.starters[0])
    idle = replace(typical, weeks=weeks, kept=odd)
    assert guess_captains(idle, odd, points) == {odd.captain_id: 1}
    holding = replace(idle, chips_played={})
    assert gap(forecast, holding, idle).gaps.mean() == pytest.approx(0, abs=0.3)


def test_a_hidden_captain_leans_to_whoever_has_had_the_armband(typical, points):
    lineup = typical.kept
    loyal = replace(typical, captain_ids=(lineup.vice_id,) * 3)
    usual, habitual = (guess_captains(each, lineup, points) for each in (typical, loyal))
    assert habitual[lineup.vice_id] > usual[lineup.vice_id] + 0.2
    assert sum(habitual.values()) == pytest.approx(1)


def test_a_known_week_has_no_luck_but_its_players(forecast, typical):
    plain = replace(typical, known={NEXT: KnownWeek(lineup=typical.kept)})
    with_hit = replace(typical, known={NEXT: KnownWeek(lineup=typical.kept, hit=4)})
    assert set(gap(forecast, with_hit, plain, NEXT).gaps) == {-4}


def test_a_leagues_chances_add_up_and_agree_with_the_pair(forecast, typical):
    league = [replace(typical, entry_id=n, points_before=-10 * n) for n in range(1, 6)]
    chances = count_places(SeasonModel(forecast, league, LATEST, LAST).sample_totals())
    assert [each.sum() for each in chances] == pytest.approx([1, 3, 1])
    assert list(chances.win) == sorted(chances.win, reverse=True)
    two = count_places(SeasonModel(forecast, league[:2], LATEST, LAST).sample_totals())
    pair = gap(forecast, *league[:2])
    assert two.win[0] == pytest.approx(pair.ahead + pair.level / 2, abs=0.002)


def test_managers_who_finish_level_share_the_win():
    assert count_places([np.tile([5.0, 5, 4], (4000, 1))]).win == pytest.approx(
        [0.5, 0.5, 0], abs=0.03
    )


def test_a_head_to_head_table_is_won_on_matches_and_not_on_points(forecast, typical):
    pair = [typical, replace(typical, entry_id=2, points_before=500)]
    members = [Member(entry_id=1, total=4), Member(entry_id=2, total=0, points_for=500)]
    pairings = [Pairing(gameweek=week, first_id=1, second_id=2) for week in (33, 34)]
    model = SeasonModel(forecast, pair, LATEST, 34)
    # The second has to win both, which a lasting edge makes a little likelier than one in four.
    assert 0.24 < count_places(sample_match_points(model, members, pairings)).win[1] < 0.32


def test_a_leader_copies_the_rivals_captain_and_a_chaser_does_not(forecast, typical):
    lineup = typical.kept
    costs = dict.fromkeys(lineup.starters + lineup.bench, 50)
    team = Team(
        squad=Squad(gameweek=NEXT, purchase_tenths=costs, bank_tenths=0, banked_transfers=1)
    )
    usual = pick_lineup(forecast, team, NEXT).lineup
    rival = replace(typical, entry_id=2, captain_ids=(usual.captain_id,))

    def best_captain(lead):
        pair = [replace(typical, points_before=lead, is_user=True), rival]
        contest = Contest(
            members=[], contenders=pair, latest=LATEST, first_gameweek=1, last_gameweek=NEXT
        )
        return rank_captains_for(forecast, Aim(contest, 1), team).options[0].choice

    assert best_captain(lead=10) == usual.captain_id != best_captain(lead=-10)


@pytest.mark.parametrize(("chip", "hit"), [(None, 8), (Chip.BENCH_BOOST, 8), (Chip.WILDCARD, 0)])
def test_a_hit_already_taken_stands_unless_the_plan_plays_a_wildcard(chip, hit):
    lineup = Lineup(starters=(), bench=())
    user = Contender(entry_id=1, known={NEXT: KnownWeek(lineup=lineup, hit=8)})
    week = PlannedWeek(
        gameweek=NEXT,
        chip=chip,
        sold_ids=(),
        bought_ids=(),
        lineup=lineup,
        free_transfers=0,
        hits=0,
        bank_tenths=0,
        points=0,
    )
    assert follow(user, Plan(weeks=(week,), value=0)).known[NEXT].hit == hit
