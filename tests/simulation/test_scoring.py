"""A lineup scored on all draws at once scores what the rules give it in each."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from fpldata.forecast.archive import rules_of
from fpldata.game import Chip, Player, Position
from fpldata.rules.lineups import Lineup, best_lineup
from fpldata.rules.substitutions import field_lineup
from fpldata.simulation.scoring import PlayerDraws, score_lineup

RULES, DRAWS = rules_of(2025), 25
POSITIONS = [each for each in Position for _ in range(RULES.positions[each].in_squad)]
PLAYERS = {
    i: Player(id=i, code=i, name="", club_id=i, position=position, price_tenths=50)
    for i, position in enumerate(POSITIONS, 1)
}


@settings(deadline=None, max_examples=120)
@given(
    liking=st.permutations(list(PLAYERS)),
    bench_order=st.permutations([1, 2, 3]),
    armbands=st.lists(st.sampled_from(list(PLAYERS)), min_size=2, max_size=2, unique=True),
    chip=st.sampled_from([None, *Chip]),
    play_chance=st.floats(0.2, 0.95),
    seed=st.integers(0, 2**16),
)
def test_it_agrees_with_the_rules(liking, bench_order, armbands, chip, play_chance, seed):
    picked = best_lineup(RULES, PLAYERS.values(), dict(zip(liking, PLAYERS, strict=True)))
    bench = tuple(picked.bench[n] for n in (0, *bench_order))
    lineup = Lineup(
        starters=picked.starters, bench=bench, captain_id=armbands[0], vice_id=armbands[1]
    )
    random = np.random.default_rng(seed)
    played = random.random((len(PLAYERS) + 1, DRAWS)) < play_chance
    points = (random.integers(-4, 60, played.shape) * played).astype(np.int8)

    scores = score_lineup(RULES, PLAYERS, lineup, chip, lambda i: PlayerDraws(points[i], played[i]))

    for draw in range(DRAWS):
        absent = {i for i in PLAYERS if not played[i, draw]}
        fielded = field_lineup(RULES, PLAYERS, lineup, chip, absent)
        assert scores[draw] == fielded.score({i: int(points[i, draw]) for i in PLAYERS})
