"""Small invented problems, with every rule in play."""

import random

from tests.planner.baseline import CHIPS, SQUAD
from tests.planner.instances import Json

FIRST_GAMEWEEK = 10


def invent(seed: int) -> Json:
    dice = random.Random(seed)
    horizon = dice.randint(1, 4)
    positions = [position for position, size in SQUAD.items() for _ in range(size)]
    owned = [player(dice, id_, pos, id_ % 7, horizon) for id_, pos in enumerate(positions)]
    others = [player(dice, i, 1 + i % 4, dice.randrange(8), horizon) for i in range(15, 25)]
    chips = dice.sample(CHIPS, dice.randint(0, 2))
    forced = {chip: FIRST_GAMEWEEK + dice.randrange(horizon) for chip in chips[: seed % 2]}
    return {
        "name": f"invented_{seed}",
        "first_gw": FIRST_GAMEWEEK,
        "horizon": horizon,
        "bank": dice.choice([0, 3, 20]),
        "free_transfers": dice.randint(0, 5),
        "players": owned + others,
        "squad": [{"id": p["id"], "selling_price": p["price"] - dice.randrange(3)} for p in owned],
        "chips_forced": forced,
        "chips_optional": [chip for chip in chips if chip not in forced],
        "params": {
            "decay": dice.choice([0.85, 1.0]),
            "bench_weights": [0.03, 0.21, 0.06, 0.002],
            "vice_weight": 0.1,
            "hit_cost": 4,
            "transfer_penalty": 0.2,
            "bank_value_per_million": 0.08,
            "ft_state_value": [1.5, 3.0, 5.0, 6.6, 7.9, 9.0],
            "max_free_transfers": 5,
            "max_hits_per_gw": dice.choice([0, 2]),
            "no_transfer_last_gws": dice.randrange(min(horizon, 2)),
        },
    }


def player(dice: random.Random, id_: int, position: int, club: int, horizon: int) -> Json:
    price = dice.randint(40, 110)
    matches = dice.choices([0, 1, 2], [1, 6, 1], k=horizon)
    points = [round(count * price / 18 * dice.uniform(0.4, 1.5), 2) for count in matches]
    return {"id": id_, "position": position, "club": club, "price": price, "points": points}
