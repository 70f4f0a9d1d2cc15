"""The textbook MILP of a problem file: every player, every choice a binary, HiGHS's defaults.

It shares no code with the planner, so it also serves as the tests' oracle.
"""

import time
from collections import defaultdict
from dataclasses import dataclass

import highspy

from tests.planner.instances import Json

SQUAD = {1: 2, 2: 5, 3: 5, 4: 3}
FEWEST_STARTING = {1: 1, 2: 3, 3: 2, 4: 1}
CHIPS = ("wildcard", "freehit", "bboost", "3xc")


@dataclass(frozen=True)
class Plain:
    value: float | None  # The best found in the time.
    complete: bool
    seconds: float  # With building the model, which the time limit does not count.

    def against(self, best: float) -> str:
        found = "no plan" if self.value is None else f"{max(0.0, best - self.value):.3f} short"
        return f"{found}, {self.seconds:.1f} s{'' if self.complete else ', cut off'}"


def solve_plainly(instance: Json, seconds: float) -> Plain:
    started = time.perf_counter()
    milp = PlainMilp(instance)
    highs = milp.highs
    for option, value in {"threads": 1, "time_limit": float(seconds), "mip_rel_gap": 0.0}.items():
        highs.setOptionValue(option, value)
    highs.maximize(highs.qsum(milp.terms))
    found = highs.getInfo().primal_solution_status == highspy.kSolutionStatusFeasible
    complete = highs.getModelStatus() != highspy.HighsModelStatus.kTimeLimit
    value = highs.getObjectiveValue() if found else None
    return Plain(value, complete, time.perf_counter() - started)


class PlainMilp:
    def __init__(self, instance: Json) -> None:
        self.instance, self.params = instance, instance["params"]
        self.players = {player["id"]: player for player in instance["players"]}
        self.selling = {pick["id"]: pick["selling_price"] for pick in instance["squad"]}
        self.highs = highspy.Highs()
        self.highs.silent()
        self.add, self.sum = self.highs.addConstr, self.highs.qsum
        self.terms: list = []
        # The state before each week.
        self.squad = {id_: int(id_ in self.selling) for id_ in self.players}
        self.original = dict.fromkeys(self.selling, 1)
        self.bank, self.free, self.free_value = instance["bank"], instance["free_transfers"], 0
        for week, chips in enumerate(self.choose_chips()):
            self.add_week(week, chips)

    def binaries(self, keys) -> dict:
        return {key: self.highs.addBinary() for key in keys}

    def choose_chips(self) -> list[dict]:
        instance = self.instance
        weeks = [self.binaries(CHIPS) for _ in range(instance["horizon"])]
        for chips in weeks:
            self.add(self.sum(chips.values()) <= 1)
        for chip in CHIPS:
            allowed = chip in instance["chips_forced"] or chip in instance["chips_optional"]
            self.add(self.sum(chips[chip] for chips in weeks) <= int(allowed))
        for chip, gameweek in instance["chips_forced"].items():
            self.add(weeks[gameweek - instance["first_gw"]][chip] == 1)
        return weeks

    def add_week(self, week: int, chips: dict) -> None:
        params = self.params
        moves = self.make_transfers(week, chips)
        counted = self.highs.addIntegral(0, 15)
        self.add(counted >= moves - 15 * chips["wildcard"])
        hits = self.highs.addIntegral(0, params["max_hits_per_gw"])
        self.add(hits >= counted - self.free)
        value = (
            self.pick_lineup(week, self.field_squad(chips["freehit"]), chips)
            - params["hit_cost"] * hits
            - params["transfer_penalty"] * counted
            + self.value_free_transfers()
            + params["bank_value_per_million"] / 10 * self.bank
        )
        self.terms.append(params["decay"] ** week * value)
        self.carry_free_transfers(counted, chips["wildcard"] + chips["freehit"])

    def make_transfers(self, week: int, chips: dict):
        squad, bought, sold = (self.binaries(self.players) for _ in range(3))
        for id_ in self.players:
            self.add(squad[id_] == self.squad[id_] + bought[id_] - sold[id_])
            self.add(bought[id_] + sold[id_] <= 1)
        original = self.binaries(self.selling)
        for id_, held in original.items():
            self.add(held <= self.original[id_])
            self.add(held <= squad[id_])
        net = self.sum(p["price"] * (sold[id_] - bought[id_]) for id_, p in self.players.items())
        fees = self.sum(self.fee(id_) * (self.original[id_] - original[id_]) for id_ in original)
        bank = self.highs.addVariable(0)
        self.add(bank == self.bank + net - fees)
        self.squad, self.original, self.bank = squad, original, bank
        self.keep_legal(squad)
        moves = self.sum(bought.values())
        self.add(moves <= 15 - 15 * chips["freehit"])
        if week >= self.instance["horizon"] - self.params["no_transfer_last_gws"]:
            self.add(moves <= 15 * chips["wildcard"])
        return moves

    def fee(self, id_: int) -> int:
        return self.players[id_]["price"] - self.selling[id_]

    def keep_legal(self, squad: dict) -> None:
        for position, members in self.grouped(squad, "position").items():
            self.add(self.sum(members) == SQUAD[position])
        for members in self.grouped(squad, "club").values():
            self.add(self.sum(members) <= 3)

    def grouped(self, variables: dict, field: str) -> dict:
        groups = defaultdict(list)
        for id_, variable in variables.items():
            groups[self.players[id_][field]].append(variable)
        return groups

    def field_squad(self, free_hit) -> dict:
        if "freehit" not in (*self.instance["chips_forced"], *self.instance["chips_optional"]):
            return self.squad
        fielded, kept = self.binaries(self.players), self.binaries(self.selling)
        for id_ in self.players:
            self.add(fielded[id_] <= self.squad[id_] + free_hit)
        for id_ in kept:
            self.add(kept[id_] <= fielded[id_])
            self.add(kept[id_] <= self.original[id_])
        self.keep_legal(fielded)
        self.add(self.cost(fielded, kept) <= self.bank + self.cost(self.squad, self.original))
        return fielded

    def cost(self, squad: dict, original: dict):
        prices = self.sum(self.players[id_]["price"] * held for id_, held in squad.items())
        return prices - self.sum(self.fee(id_) * held for id_, held in original.items())

    def pick_lineup(self, week: int, squad: dict, chips: dict):
        boost, params = chips["bboost"], self.params
        lineup, captain, vice, triple = (self.binaries(squad) for _ in range(4))
        keepers = [id_ for id_ in squad if self.players[id_]["position"] == 1]
        outfield = [id_ for id_ in squad if id_ not in keepers]
        bench = [self.binaries(ids) for ids in (keepers, outfield, outfield, outfield)]
        for id_ in squad:
            self.add(lineup[id_] + self.sum(b[id_] for b in bench if id_ in b) == squad[id_])
            self.add(captain[id_] + vice[id_] <= lineup[id_])
            self.add(triple[id_] <= captain[id_])
        for place in bench:
            self.add(self.sum(place.values()) == 1 - boost)
        for position, members in self.grouped(lineup, "position").items():
            self.add(self.sum(members) >= FEWEST_STARTING[position])
        for armband, wanted in ((captain, 1), (vice, 1), (triple, chips["3xc"])):
            self.add(self.sum(armband.values()) == wanted)
        roles = [(1, lineup), (1, captain), (1, triple), (params["vice_weight"], vice)]
        roles += zip(params["bench_weights"], bench, strict=True)
        return self.sum(
            weight * self.players[id_]["points"][week] * chosen
            for weight, role in roles
            for id_, chosen in role.items()
        )

    def value_free_transfers(self):
        states = self.binaries(range(self.params["max_free_transfers"] + 1))
        self.add(self.sum(states.values()) == 1)
        self.add(self.sum(free * state for free, state in states.items()) == self.free)
        value = self.sum(self.params["ft_state_value"][free] * s for free, s in states.items())
        before, self.free_value = self.free_value, value
        return value - before

    def carry_free_transfers(self, counted, frozen) -> None:
        free = self.highs.addIntegral(0, self.params["max_free_transfers"])
        emptied = self.highs.addBinary()
        self.add(free <= self.free - counted + 1 - frozen + 20 * emptied)
        self.add(free <= 1 - frozen + 20 * (1 - emptied))
        self.free = free
