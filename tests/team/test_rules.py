"""What must hold of the rules whatever a manager does."""

from collections import Counter
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from fpldata.game import Chip
from fpldata.rules.chips import chip_unavailable_reason
from fpldata.rules.lineups import best_lineup
from fpldata.rules.money import selling_price
from fpldata.rules.squads import formation_violations
from fpldata.rules.transfers import (
    Squad,
    after_deadline,
    apply_transfers,
    play_chip,
    selling_prices,
    transfer_violations,
)
from tests.plugins.demo import demo_snapshot
from tests.team.conftest import Career

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)

PRICES = st.integers(35, 160)


@st.composite
def squads(draw):
    costs = {
        p.id: p.price_tenths + draw(st.integers(-5, 5)) for p in Career(demo_snapshot()).players
    }
    bank, banked = draw(st.integers(0, 40)), draw(st.integers(1, 5))
    return Squad(gameweek=5, purchase_tenths=costs, bank_tenths=bank, banked_transfers=banked)


@st.composite
def squads_with_moves(draw):
    """Mostly like for like, and from a few clubs, so that every rule is near its edge."""
    squad, players = draw(squads()), demo_snapshot().players
    sold = draw(st.lists(st.sampled_from(list(squad.purchase_tenths)), unique=True, max_size=5))
    market = [
        p for p in players.values() if p.club_id in (4, 5) and p.id not in squad.purchase_tenths
    ]
    bought = []
    for out in sold:
        alike = draw(st.integers(0, 9)) < 9
        pool = [p.id for p in market if (p.position == players[out].position) == alike]
        bought.append(draw(st.sampled_from([i for i in pool if i not in bought])))
    return squad, sold, bought


@seeded
@given(PRICES, PRICES)
def test_a_sale_bears_all_of_a_fall_and_keeps_half_of_a_rise(paid, price):
    assert selling_price(demo_snapshot().rules, paid, price) == min(price, (paid + price) // 2)


@seeded
@given(squads_with_moves())
def test_transfers_are_allowed_exactly_when_the_squad_after_is_legal(case):
    (squad, sold, bought), rules, players = case, demo_snapshot().rules, demo_snapshot().players
    after = [players[i] for i in squad.purchase_tenths.keys() - sold | set(bought)]
    raised = sum(selling_prices(rules, players, squad)[i] for i in sold)
    legal = (
        Counter(p.position for p in after) == {"GKP": 2, "DEF": 5, "MID": 5, "FWD": 3}
        and max(Counter(p.club_id for p in after).values()) <= 3
        and sum(players[i].price_tenths for i in bought) <= squad.bank_tenths + raised
        and all(players[i].status != "gone" for i in bought)
    )
    assert legal == (not transfer_violations(rules, players, squad, sold, bought))


@seeded
@given(squads_with_moves(), st.sampled_from([None, *Chip]))
def test_a_deadline_makes_no_money_and_a_free_hit_leaves_no_trace(case, chip):
    (squad, sold, bought), rules, players = case, demo_snapshot().rules, demo_snapshot().players
    moved = apply_transfers(rules, players, play_chip(squad, chip) if chip else squad, sold, bought)
    after = after_deadline(rules, moved, 2026)
    worth = [
        s.bank_tenths + sum(selling_prices(rules, players, s).values()) for s in (squad, after)
    ]
    assert worth[0] == worth[1]
    assert 1 <= after.banked_transfers <= rules.max_free_transfers
    kept = squad if chip == Chip.FREE_HIT else moved
    assert (after.purchase_tenths, after.bank_tenths) == (kept.purchase_tenths, kept.bank_tenths)


@seeded
@given(st.lists(st.tuples(st.integers(1, 38), st.sampled_from(list(Chip))), min_size=30))
def test_each_chip_is_played_at_most_once_a_half(attempts):
    played = {}
    for gameweek, chip in attempts:
        if chip_unavailable_reason(demo_snapshot().rules, played, chip, gameweek) is None:
            assert gameweek not in played
            played[gameweek] = chip
    assert set(Counter((chip, week > 19) for week, chip in played.items()).values()) <= {1}
    assert played.get(1) not in (Chip.WILDCARD, Chip.FREE_HIT)


@settings(seeded, max_examples=15)
@given(st.lists(st.integers(-2, 15), min_size=15, max_size=15))
def test_no_legal_eleven_beats_the_best_lineup(scores):
    rules, players = demo_snapshot().rules, Career(demo_snapshot()).players
    points = {player.id: score for player, score in zip(players, scores, strict=True)}
    legal = (xi for xi in combinations(players, 11) if not formation_violations(rules, xi))
    best = max(sum(points[player.id] for player in xi) for xi in legal)
    assert sum(points[i] for i in best_lineup(rules, players, points).starters) == best
