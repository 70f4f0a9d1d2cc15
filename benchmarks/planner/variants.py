"""More problems of the same kinds as some files: their markets and rules, with other squads."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

from tests.planner.baseline import SQUAD
from tests.planner.instances import Json


def variants(instances: Sequence[Json], seed: int) -> Iterator[Json]:
    """One of each instance's kind, on the market of any instance that looks as far ahead."""
    popularity = Counter(pick["id"] for instance in instances for pick in instance["squad"])
    for kind in instances:
        dice = random.Random(f"{kind['name']} {seed}")
        horizon = kind["horizon"]
        market = dice.choice([other for other in instances if other["horizon"] >= horizon])
        skip = dice.randint(0, market["horizon"] - horizon)
        players = [p | {"points": p["points"][skip : skip + horizon]} for p in market["players"]]
        first = market["first_gw"] + skip
        yield {
            "name": f"{kind['name']}_{seed}",
            "first_gw": first,
            "horizon": horizon,
            "params": kind["params"],
            "players": players,
            "squad": random_squad(dice, players, popularity),
            "bank": dice.choice([0, 1, 3, 8, 20]),
            "free_transfers": dice.choice([1, 1, 2, 2, 3]),
            "chips_optional": kind["chips_optional"],
            "chips_forced": {
                chip: first + gameweek - kind["first_gw"]
                for chip, gameweek in kind["chips_forced"].items()
            },
        }


def random_squad(dice: random.Random, players: list[Json], popularity: Counter) -> list[Json]:
    def weight(player: Json) -> float:
        mean = max(0, sum(player["points"]) / len(player["points"]))
        return (0.1 + 3 * popularity[player["id"]]) * (mean + 1) ** 2

    while True:
        queue = sorted(players, key=lambda player: dice.expovariate(weight(player)))
        squad: list[Json] = []
        for player in queue:
            alike = sum(other["position"] == player["position"] for other in squad)
            if (
                alike < SQUAD[player["position"]]
                and sum(p["club"] == player["club"] for p in squad) < 3
            ):
                squad.append(player)
        if 960 <= sum(player["price"] for player in squad) <= 1020:
            return [
                {
                    "id": player["id"],
                    "selling_price": player["price"] - dice.choice([0, 0, 0, 1, 2]),
                }
                for player in squad
            ]
