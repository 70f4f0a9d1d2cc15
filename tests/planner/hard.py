"""A problem that takes minutes to prove: many players alike, and money as the only difference."""

import random
from functools import cache

from msgspec.structs import replace

from fpldata.game import Position
from fpldata.planner.problem import Candidate, ObjectiveWeights
from tests.planner.toy import Toy


@cache
def hard_problem():
    dice, toy = random.Random(0), Toy()
    toy.hold(bank_tenths=251, banked_transfers=2)
    problem = toy.problem()
    owned = [replace(player, points=(2.5,) * 8) for player in problem.candidates]
    others = [
        Candidate(
            id=id_,
            position=list(Position)[id_ % 4],
            club_id=dice.randrange(8),
            price_tenths=(price := 2 * dice.randint(20, 60)),
            points=tuple(price / 15 + dice.uniform(-1, 1) for _ in range(8)),
        )
        for id_ in range(16, 200)
    ]
    return replace(
        problem, horizon=8, candidates=(*owned, *others), values=ObjectiveWeights(decay=1.0)
    )
