"""Which of a model's columns matter.

At given prices for money, moves and places, players no longer affect each other, and each has a
best path in and out of the squad. Those paths add up to a bound on every plan. A column's *loss*
is how far the best path through it falls short: no plan that uses it comes nearer to the bound.
"""

from dataclasses import dataclass

import numpy as np

from fpldata.planner.model import Model, Stage
from fpldata.planner.program import Floats, Mask

RULED_OUT = -1e9


@dataclass(frozen=True)
class Prices:
    bound: float
    losses: Floats  # By column.
    merits: Floats  # By player: what his best path earns.


def price(model: Model, duals: Floats, allowed: Mask, required: Mask) -> Prices:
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
    losses = np.zeros(len(gains))
    losses[shared] = (program.integer[shared] & (least == 0)) * np.maximum(0, -gains[shared])

    gains[~allowed] = RULED_OUT
    chains = [model.chain, *([stage] for stage in model.free_hits)]
    merits = np.sum([price_paths(chain, gains, required, losses) for chain in chains], axis=0)
    return Prices(program.offset + duals @ sides + shared_gain + merits.sum(), losses, merits)


def price_paths(chain: list[Stage], gains: Floats, required: Mask, losses: Floats) -> Floats:
    """Each player's best path along a run of squads. Fills in the losses on the way back."""
    role_gains = [[gains[week] for week in stage.roles] for stage in chain]
    best_roles = [[week.max(axis=0, initial=0) for week in weeks] for weeks in role_gains]
    inside = [gains[s.squad] + sum(best) for s, best in zip(chain, best_roles, strict=True)]
    outside = [RULED_OUT * required[stage.squad] for stage in chain]
    fees = [0 if stage.buys is None else gains[stage.buys] for stage in chain]

    held, out = np.full_like(inside[0], RULED_OUT), np.zeros_like(inside[0])
    arrivals = []
    for gain_in, gain_out, fee in zip(inside, outside, fees, strict=True):
        bought = out + fee + gain_in
        held, out = np.maximum(held + gain_in, bought), np.maximum(held, out) + gain_out
        arrivals.append((held, bought))
    best: Floats = np.maximum(held, out)

    ahead_in = ahead_out = np.zeros_like(best)
    for step, stage in reversed(list(enumerate(chain))):
        held, bought = arrivals[step]
        losses[stage.squad] = loss = best - held - ahead_in
        if stage.buys is not None:
            losses[stage.buys] = best - bought - ahead_in
        for week, own, top in zip(stage.roles, role_gains[step], best_roles[step], strict=True):
            losses[week] = loss + top - own
        stay, leave = inside[step] + ahead_in, outside[step] + ahead_out
        ahead_in, ahead_out = np.maximum(stay, leave), np.maximum(stay + fees[step], leave)
    return best
