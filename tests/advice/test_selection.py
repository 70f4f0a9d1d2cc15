from itertools import combinations, product
from math import prod
from random import Random

import pytest

from fpldata.advice.selection import LineupOptimizer
from fpldata.advice.squads import template_squad
from fpldata.forecast.expected import Expectation
from fpldata.game import Chip
from fpldata.rules.lineups import best_lineup
from fpldata.rules.squads import formation_violations
from fpldata.rules.substitutions import field_lineup
from tests.plugins.demo import demo_snapshot

PLACES = ["G1", "G2", "D1", "D2", "D3", "D4", "D5", "M1", "M2", "M3", "M4", "M5", "F1", "F2", "F3"]
POINTS = [4, 3, 5, 4.5, 4, 2, 1, 7, 6, 5, 4.5, 4, 6.5, 4, 3]


@pytest.fixture(scope="module")
def ids():
    squad = sorted(template_squad(demo_snapshot()), key=lambda p: "GDMF".index(p.position[0]))
    return dict(zip(PLACES, (player.id for player in squad), strict=True))


def selector(ids, chip=None, **doubts):
    """A doubt is his points if he plays, and the chance that he does."""
    outlook = {place: (points, 1) for place, points in zip(PLACES, POINTS, strict=True)} | doubts
    week = {
        ids[place]: Expectation(matches=1, points=points * chance, play_chance=chance)
        for place, (points, chance) in outlook.items()
    }
    return LineupOptimizer(demo_snapshot(), 17, week, chip)


def at_random(ids, seed, chip=None):
    random = Random(seed)
    doubts = {
        place: (random.uniform(1, 9), random.choice([0, 0.25, 0.5, 0.75, 0.9]))
        for place in random.sample(PLACES, 7)
    }
    return selector(ids, chip, **doubts)


def played_out(selector, lineup):
    """The mean score over every way that the doubts could fall, by FPL's own substitutions."""
    snapshot, week = selector.snapshot, selector.week
    total = 0
    for plays in product(*({w.play_chance > 0, w.play_chance == 1} for w in week.values())):
        absent = {i for i, played in zip(week, plays, strict=True) if not played}
        chance = prod(1 - w.play_chance if i in absent else w.play_chance for i, w in week.items())
        fielded = field_lineup(snapshot.rules, snapshot.players, lineup, selector.chip, absent)
        scores = {i: w.points_if_playing for i, w in week.items() if i not in absent}
        total += chance * fielded.score(scores)
    return total


@pytest.mark.parametrize("seed", range(18))
def test_a_lineup_is_valued_as_fpl_would_score_it_on_average(ids, seed):
    choosing = at_random(ids, seed, [None, Chip.TRIPLE_CAPTAIN, Chip.BENCH_BOOST][seed % 3])
    lineup = choosing.best()
    assert choosing.total(lineup) == pytest.approx(played_out(choosing, lineup), abs=0.01)


@pytest.mark.parametrize("seed", range(40))
def test_the_choice_is_legal_and_never_worse_than_the_highest_expected_points(ids, seed):
    choosing = at_random(ids, seed)
    snapshot, lineup = choosing.snapshot, choosing.best()
    plain = best_lineup(snapshot.rules, choosing.players, choosing.points)
    assert (
        formation_violations(snapshot.rules, [snapshot.players[i] for i in lineup.starters]) == []
    )
    assert sorted(lineup.starters + lineup.bench) == sorted(ids.values())
    assert lineup.bench[0] in (ids["G1"], ids["G2"])
    assert {lineup.captain_id, lineup.vice_id} <= set(lineup.starters)
    assert choosing.total(lineup) >= choosing.total(plain) - 1e-6


def test_with_no_doubts_it_is_the_best_of_all_legal_elevens(ids):
    choosing = selector(ids)
    rules = choosing.snapshot.rules
    legal = (xi for xi in combinations(choosing.players, 11) if not formation_violations(rules, xi))
    most = max(sum(choosing.points[player.id] for player in xi) for xi in legal)
    lineup = choosing.best()
    assert sum(choosing.points[i] for i in lineup.starters) == most
    assert (lineup.captain_id, lineup.vice_id) == (ids["M1"], ids["F1"])
    assert lineup.bench == tuple(ids[place] for place in ("G2", "F3", "D4", "D5"))


def test_a_good_doubt_starts_because_the_bench_covers_him(ids):
    lineup = selector(ids, M3=(5.5, 0.5)).best()
    assert ids["M3"] in lineup.starters
    assert lineup.bench[1] == ids["F3"]


def test_the_bench_is_ordered_by_what_each_scores_if_he_plays(ids):
    lineup = selector(ids, M2=(6, 0.6), D4=(3.2, 0.5), F3=(2, 1)).best()
    assert lineup.bench[1:3] == (ids["D4"], ids["F3"])


def test_a_doubt_who_would_haul_is_captain_with_the_safe_choice_as_vice(ids):
    lineup = selector(ids, F1=(10, 0.6)).best()
    assert (lineup.captain_id, lineup.vice_id) == (ids["F1"], ids["M1"])


def test_an_absent_keeper_is_never_started(ids):
    assert selector(ids, G1=(4, 0), G2=(2, 0.1)).best().starters[0] == ids["G2"]
