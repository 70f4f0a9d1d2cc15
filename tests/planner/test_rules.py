"""Plans obey the game. Each is also played through `fpldata.rules` on its way out of the toy."""

import pytest
from msgspec.structs import replace

from fpldata.game import Chip, Position, Status
from fpldata.planner.build_problem import starting_point
from fpldata.planner.chips import offer_chips
from fpldata.planner.legality import IllegalPlan, check_plan
from fpldata.planner.problem import ChipOption, Constraint
from fpldata.planner.valuation import do_nothing
from fpldata.rules.transfers import apply_transfers
from tests.planner.toy import DEFENDERS, FORWARDS, MIDFIELDERS, Toy


@pytest.fixture
def toy():
    return Toy()


def forced(chip, week=0):
    return (ChipOption(chip=chip, weeks=(week,), forced=True),)


def chips_in(plan):
    return {week.gameweek: week.chip for week in plan.weeks if week.chip}


def offered(toy, *chips, horizon=3):
    problem = offer_chips(toy.problem(horizon), toy.forecast(), toy.squad)
    return toy.solved(replace(problem, chips=tuple(o for o in problem.chips if o.chip in chips)))


def test_two_moves_on_one_free_transfer_cost_four_and_leave_one_for_next_week(toy):
    stars = toy.add(Position.MID, 10), toy.add(Position.FWD, 10)
    first, second, third = toy.plan().weeks
    assert (first.bought_ids, first.hits) == (stars, 1)
    assert first.points == 9 * 3 + 3 * 10 - 4
    assert (second.free_transfers, third.free_transfers) == (1, 2)


def test_free_transfers_bank_up_to_five(toy):
    toy.hold(banked_transfers=4)
    assert [week.free_transfers for week in toy.plan().weeks] == [4, 5, 5]


def test_a_wildcard_keeps_the_banked_transfers(toy):
    toy.hold(banked_transfers=3)
    assert [week.free_transfers for week in toy.plan(chips=forced(Chip.WILDCARD)).weeks] == [
        3,
        3,
        4,
    ]


def test_a_top_up_is_planned_for():
    assert [w.free_transfers for w in Toy(15, start_year=2025).plan().weeks] == [1, 5, 5]


@pytest.mark.parametrize(("price", "affordable"), [(76, True), (77, False)])
def test_a_sale_brings_the_selling_price(toy, price, affordable):
    toy.change(8, price_tenths=78)
    toy.hold(purchase_tenths=toy.squad.purchase_tenths | {8: 75})
    star = toy.add(Position.MID, 9, price)
    assert (star in toy.plan().weeks[0].squad_ids) == affordable


@pytest.mark.parametrize("chip", [Chip.WILDCARD, Chip.FREE_HIT])
def test_a_kept_player_uses_his_selling_price_and_a_new_one_the_market_price(toy, chip):
    toy.change(8, price_tenths=100)
    toy.hold(purchase_tenths=toy.squad.purchase_tenths | {8: 90}, bank_tenths=10)
    toy.points[8] = 12
    within, beyond = toy.add(Position.FWD, 8, 60), toy.add(Position.DEF, 7, 61)
    week = toy.plan(chips=forced(chip)).weeks[0]
    assert (week.bought_ids, week.bank_tenths) == ((within,), 0)
    assert 8 in week.squad_ids
    assert beyond not in week.squad_ids


def test_the_squad_and_bank_come_back_after_a_free_hit(toy):
    toy.add(Position.MID, [12, 0, 0], 45)
    first, second, _ = toy.plan(chips=forced(Chip.FREE_HIT)).weeks
    assert (first.bank_tenths, second.bank_tenths, second.free_transfers) == (5, 0, 1)
    assert set(second.squad_ids) == set(toy.squad.purchase_tenths)


def test_a_free_hit_under_way_is_planned_from_the_squad_before_it(toy):
    dud, star = toy.add(Position.MID, 0), toy.add(Position.MID, [12, 0, 0])
    snapshot, original = toy.snapshot(), set(toy.squad.purchase_tenths)
    toy.hold(chips_played={10: Chip.FREE_HIT})
    toy.squad = starting_point(
        apply_transfers(snapshot.rules, snapshot.players, toy.squad, [8], [dud])
    )
    first, second, _ = toy.plan().weeks
    assert (first.chip, first.bought_ids) == (Chip.FREE_HIT, (star,))
    assert set(second.squad_ids) == original


def test_moves_already_made_have_used_their_free_transfers(toy):
    toy.hold(transfers_made=1)
    toy.add(Position.MID, 12)
    first, second, _ = toy.plan().weeks
    assert (first.free_transfers, first.hits, second.free_transfers) == (0, 1, 1)


@pytest.fixture
def four_from_a_club(toy):
    for id_ in DEFENDERS[:4]:
        toy.change(id_, club_id=3)
    toy.add(Position.DEF, 2.9)
    return toy


def test_four_from_a_club_may_stay_while_nobody_moves(four_from_a_club):
    assert not any(week.bought_ids for week in four_from_a_club.plan().weeks)


def test_any_move_brings_four_from_a_club_down_to_three(four_from_a_club):
    star = four_from_a_club.add(Position.MID, 15)
    first = four_from_a_club.plan().weeks[0]
    assert star in first.bought_ids
    assert len(set(first.squad_ids) & set(DEFENDERS[:4])) == 3


def test_a_player_who_has_left_is_benched_and_never_bought(toy):
    toy.change(1, status=Status.GONE)
    toy.points[1] = 0
    toy.change(bargain := toy.add(Position.MID, 20, 40), status=Status.GONE)
    week = toy.plan(chips=forced(Chip.WILDCARD)).weeks[0]
    assert week.lineup.bench[0] == 1
    assert bargain not in week.squad_ids


def test_a_player_who_has_left_cannot_be_sold_and_bought_back(toy):
    toy.change(1, status=Status.GONE)
    toy.add(Position.GKP, 3)
    constraints = Constraint(last_week=0, avoid_ids=(1,)), Constraint(first_week=1, own_ids=(1,))
    assert toy.plan(constraints=constraints) is None


def test_a_chip_waits_for_its_best_week_even_if_that_is_only_a_little_better(toy):
    toy.points[13] = [10, 3, 10.5]
    assert chips_in(offered(toy, Chip.TRIPLE_CAPTAIN)) == {12: Chip.TRIPLE_CAPTAIN}


def test_a_chip_is_kept_when_spring_is_likely_to_offer_more():
    toy = Toy(22)
    toy.points = dict.fromkeys(toy.points, 1)
    assert chips_in(offered(toy, Chip.TRIPLE_CAPTAIN, Chip.BENCH_BOOST, Chip.FREE_HIT)) == {}


def test_a_chip_about_to_expire_is_played_and_the_next_set_is_kept():
    toy = Toy(18)
    toy.points[13] = [3, 4, 5]
    assert chips_in(offered(toy, Chip.TRIPLE_CAPTAIN)) == {19: Chip.TRIPLE_CAPTAIN}


def test_a_chip_that_was_played_returns_in_the_next_window():
    toy = Toy(18)
    toy.hold(chips_played={5: Chip.TRIPLE_CAPTAIN})
    toy.points[13] = [30, 30, 20]
    assert chips_in(offered(toy, Chip.TRIPLE_CAPTAIN)) == {20: Chip.TRIPLE_CAPTAIN}


def test_free_hits_are_never_played_two_weeks_running():
    toy = Toy(19)
    for week in (0, 1):
        for _ in MIDFIELDERS:
            toy.add(Position.MID, [30 * (week == 0), 30 * (week == 1), 0])
    assert list(chips_in(offered(toy, Chip.FREE_HIT)).values()) == [Chip.FREE_HIT]


def test_one_chip_a_week(toy):
    for id_ in toy.points:
        toy.points[id_] = [20, 15, 3]
    assert chips_in(offered(toy, Chip.BENCH_BOOST, Chip.TRIPLE_CAPTAIN)) == {
        10: Chip.BENCH_BOOST,
        11: Chip.TRIPLE_CAPTAIN,
    }


@pytest.mark.parametrize(("gameweek", "moves"), [(10, 0), (38, 1)])
def test_a_free_transfer_is_saved_unless_the_season_ends(gameweek, moves):
    toy = Toy(gameweek)
    toy.add(Position.MID, 3.4)
    assert len(toy.plan(horizon=1).weeks[0].bought_ids) == moves


def test_before_the_first_deadline_moves_are_free_and_one_transfer_follows():
    toy = Toy(1)
    toy.hold(first_week=True, banked_transfers=0)
    stars = tuple(toy.add(Position.FWD, 5) for _ in FORWARDS)
    first, second, _ = toy.plan().weeks
    assert (first.bought_ids, first.hits, second.free_transfers) == (stars, 0, 1)


@pytest.mark.parametrize(
    "fault",
    [
        {"bank_tenths": 1},
        {"hits": 1},
        {"free_transfers": 2},
        {"sold_ids": (8,), "bought_ids": (16,)},
    ],
)
def test_a_plan_that_breaks_the_rules_is_stopped(toy, fault):
    toy.add(Position.MID, 9, 51)
    plan = do_nothing(toy.problem(1))
    check_plan(toy.snapshot(), toy.squad, plan)
    with pytest.raises(IllegalPlan):
        check_plan(
            toy.snapshot(), toy.squad, replace(plan, weeks=(replace(plan.weeks[0], **fault),))
        )
