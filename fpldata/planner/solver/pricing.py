"""Lagrangian pricing, which finds the columns of a model that matter.

At given prices for money, moves and places, players no longer affect each other, and each has a
best path in and out of the squad. Those paths add up to a bound on every plan. A column's reduced
cost is how far the best path through it falls short: no plan that uses it comes nearer the bound.
"""

from dataclasses import dataclass

import numpy as np

from fpldata.planner.solver.model import MilpModel, ModelWeek
from fpldata.planner.solver.program import Floats, Mask

RULED_OUT = -1e9


class Paths:
    """Each player's best way along a run of squads. Lists run over the squads."""

    def __init__(self, chain: list[ModelWeek], gains: Floats, required: Mask) -> None:
        self.chain = chain
        self._roles = [[gains[week] for week in stage.roles] for stage in chain]
        self._best_roles = [[week.max(axis=0, initial=0) for week in ws] for ws in self._roles]
        self.inside = [
            gains[s.squad] + sum(b) for s, b in zip(chain, self._best_roles, strict=True)
        ]
        self._outside = [RULED_OUT * required[stage.squad] for stage in chain]
        self.bank_gains = [gains[stage.bank] for stage in chain]  # Of a tenth left unspent.
        self.fees = [0 if stage.buys is None else gains[stage.buys] for stage in chain]
        # The most that he can earn afterwards, if he is in this squad and if he is not.
        self.ahead_in, self.ahead_out = (
            [np.zeros_like(self.inside[0])],
            [np.zeros_like(self.inside[0])],
        )
        for step in range(len(chain) - 1, 0, -1):
            stay, leave = (
                self.inside[step] + self.ahead_in[0],
                self._outside[step] + self.ahead_out[0],
            )
            self.ahead_in.insert(0, np.maximum(stay, leave))
            self.ahead_out.insert(0, np.maximum(stay + self.fees[step], leave))
        self.merits: Floats = np.maximum(
            self.inside[0] + self.ahead_in[0], self._outside[0] + self.ahead_out[0]
        )

    def fill_in(self, reduced_costs: Floats) -> None:
        held, out = np.full_like(self.merits, RULED_OUT), np.zeros_like(self.merits)
        for step, stage in enumerate(self.chain):
            bought = out + self.fees[step] + self.inside[step]
            out = np.maximum(held, out) + self._outside[step]
            held = np.maximum(held + self.inside[step], bought)
            reduced_costs[stage.squad] = loss = self.merits - held - self.ahead_in[step]
            if stage.buys is not None:
                reduced_costs[stage.buys] = self.merits - bought - self.ahead_in[step]
            for week, own, top in zip(
                stage.roles, self._roles[step], self._best_roles[step], strict=True
            ):
                reduced_costs[week] = loss + top - own


@dataclass(frozen=True)
class LagrangianBound:
    bound: float
    reduced_costs: Floats  # By column.
    merits: Floats  # By player: what his best path earns.
    paths: list[Paths]  # Through the real squads, then each Free Hit's.


def price(model: MilpModel, duals: Floats, allowed: Mask, required: Mask) -> LagrangianBound:
    """Any duals give a true bound. Those of the best fractional plan give the tightest."""
    program, shared = model.program, model.shared_columns
    sides = np.where(duals > 0, program.row_upper, program.row_lower)
    ignored = np.isinf(sides)
    ignored[model.own_rows] = True
    duals, sides[ignored] = np.where(ignored, 0, duals), 0
    gains = program.priced(duals)

    least = np.maximum(program.lower[shared], required[shared])
    most = program.upper[shared] * allowed[shared]
    shared_gain = np.maximum(gains[shared] * least, gains[shared] * most).sum()
    reduced_costs = np.zeros(len(gains))
    reduced_costs[shared] = (program.integer[shared] & (least == 0)) * np.maximum(0, -gains[shared])

    gains[~allowed] = RULED_OUT
    chains = [model.chain, *([stage] for stage in model.free_hits)]
    paths = [Paths(chain, gains, required) for chain in chains]
    for each in paths:
        each.fill_in(reduced_costs)
    merits = np.sum([each.merits for each in paths], axis=0)
    bound = program.offset + duals @ sides + shared_gain + merits.sum()
    return LagrangianBound(bound, reduced_costs, merits, paths)
