import pytest

from fpldata.advice.transfers import TransferAdvisor
from fpldata.game import Chip, Position
from fpldata.planner.advice import Impossible, best_plan, weigh_plan
from fpldata.planner.ideas import ProposedTransfer, Slot
from fpldata.planner.problem import ChipOption, Constraint
from tests.planner.toy import Toy


@pytest.fixture
def toy():
    return Toy()


async def advise(solve, problem):
    return await weigh_plan(solve, *await best_plan(solve, problem), week=0)


def bought(*plans):
    return [plan.weeks[0].bought_ids for plan in plans]


async def test_the_best_move_comes_with_the_next_best_and_the_roll(toy):
    best, next_best = toy.add(Position.MID, 7, club=1), toy.add(Position.MID, 6.9, club=1)
    toy.change(2, club_id=1)
    advice = await advise(toy.solve, toy.problem())
    assert bought(advice.best, *advice.others) == [(best,), (next_best,), ()]
    assert advice.best.points - advice.idle.points == pytest.approx(3 * 2 * 4)


async def test_a_roll_comes_with_the_best_move(toy):
    slightly_better = toy.add(Position.MID, [2.9, 3, 3])
    advice = await advise(toy.solve, toy.problem())
    assert bought(advice.best, *advice.others) == [(), (slightly_better,)]


async def test_a_wish_is_granted_and_priced(toy):
    star = toy.add(Position.MID, 9)
    advice = await advise(toy.solve, toy.problem().with_constraints(Constraint(avoid_ids=(star,))))
    assert not any(star in week.squad_ids for week in advice.best.weeks)
    assert bought(advice.unconstrained) == [(star,)]


@pytest.mark.parametrize(
    ("constraint", "moves"),
    [
        (Constraint(), [3, 0, 0]),
        (Constraint(max_hits=0), [1, 1, 1]),
        (Constraint(max_moves=2), [2, 0, 0]),
        (Constraint(max_moves=0, last_week=0), [0, 3, 0]),
        (Constraint(min_bank_tenths=15), [1, 0, 0]),
        (Constraint(own_ids=(13, 14)), [1, 0, 0]),
    ],
)
def test_wishes_steer_the_moves(toy, constraint, moves):
    toy.hold(bank_tenths=30)
    for _ in range(3):
        toy.add(Position.FWD, 15, 60)
    assert [len(week.bought_ids) for week in toy.plan(constraints=(constraint,)).weeks] == moves


async def test_wishes_may_take_more_hits_than_a_plan_would_by_itself(toy):
    wanted = tuple(toy.add(Position.DEF, 3) for _ in range(5))
    advice = await advise(toy.solve, toy.problem().with_constraints(Constraint(own_ids=wanted)))
    assert advice.best.weeks[0].hits == 4


async def test_an_impossible_request_names_only_the_wishes_that_clash(toy):
    dear = toy.add(Position.FWD, 9, 60)
    toy.add(Position.DEF, 2, 40)
    problem = toy.problem().with_constraints(
        Constraint(words="keep", own_ids=(8,)),
        Constraint(words="buy", own_ids=(dear,)),
        Constraint(words="few moves", max_moves=3),
        Constraint(words="no hits", max_hits=0),
    )
    with pytest.raises(Impossible) as raised:
        await advise(toy.solve, problem)
    assert [constraint.words for constraint in raised.value.constraints] == ["buy", "no hits"]


def test_each_open_place_takes_its_own_player_within_its_price(toy):
    toy.hold(bank_tenths=50)
    toy.add(Position.DEF, 9, 60)
    cheap, cheaper, _ = (toy.add(Position.DEF, *both) for both in [(4, 45), (2, 40), (3.5, 45)])
    slots = tuple(Slot(position=Position.DEF, max_price_tenths=price) for price in (45, 40))
    constraint = ProposedTransfer(slots=slots).as_constraint(toy.problem())
    assert bought(toy.plan(constraints=(constraint,))) == [(cheap, cheaper)]


def test_replacements_are_those_who_can_be_bought_best_first(toy):
    toy.hold(bank_tenths=5)
    for id_ in (2, 3):
        toy.change(id_, club_id=1)
    good, better = toy.add(Position.MID, 5), toy.add(Position.MID, 6, 55)
    toy.add(Position.MID, 9, 56)
    toy.add(Position.MID, 9, club=1)
    toy.add(Position.FWD, 9)
    ranked = TransferAdvisor(toy.forecast(), toy.squad).rank_replacements(8, count=10)
    assert [upgrade.bought_id for upgrade in ranked] == [better, good]


def test_wishes_shape_a_free_hit_now_and_the_real_squad_after_it(toy):
    wanted = toy.add(Position.MID, 2)
    chips = (ChipOption(chip=Chip.FREE_HIT, weeks=(0,), forced=True),)
    plan = toy.plan(
        chips=chips, constraints=(Constraint(own_ids=(wanted,)), Constraint(avoid_ids=(8,)))
    )
    assert [(w.sold_ids, w.bought_ids) for w in plan.weeks] == [((8,), (wanted,))] * 2 + [((), ())]


def test_a_kept_player_may_sit_out_a_later_free_hit(toy):
    toy.points[13] = [3, 0, 3]
    toy.add(Position.FWD, [0, 2, 0])
    chips = (ChipOption(chip=Chip.FREE_HIT, weeks=(1,), forced=True),)
    plan = toy.plan(chips=chips, constraints=(Constraint(own_ids=(13,)),))
    assert [13 in week.squad_ids for week in plan.weeks] == [True, False, True]
