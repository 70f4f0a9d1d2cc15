"""Pairs of players who cover each other's hard weeks."""

import numpy as np

from chat.tools.context import ToolContext
from chat.tools.registry import Facts, ToolError
from chat.tools.schedule import forecast_caveat
from fpldata.form.measures import Window

MAX_PAIRS = 5
POOL = 40


class Pair(Facts):
    name: str
    price: float
    expected_points: float
    gain_over_better_alone: float
    start_each_gameweek: list[str]


def best_pairs(ctx: ToolContext, window: Window, rows: list[int]) -> list[Pair]:
    if caveat := forecast_caveat(ctx):
        raise ToolError(caveat)
    weekly = window.weekly_points()
    totals = weekly.sum(axis=1)
    pool = np.array(sorted(rows, key=lambda row: -totals[row])[:POOL], dtype=int)
    firsts, seconds = (pool[places] for places in np.triu_indices(len(pool), k=1))
    together = np.maximum(weekly[firsts], weekly[seconds]).sum(axis=1)
    pairs = []
    for place in np.argsort(-together, kind="stable")[:MAX_PAIRS]:
        both = [firsts[place], seconds[place]]
        players = [window.totals.players[row] for row in both]
        pairs.append(
            Pair(
                name=" + ".join(
                    f"{p.name} ({ctx.snapshot.club_of(p).short_name})" for p in players
                ),
                price=sum(player.price_tenths for player in players) / 10,
                expected_points=round(together[place], 1),
                gain_over_better_alone=round(together[place] - totals[both].max(), 1),
                start_each_gameweek=[
                    players[better].name for better in weekly[both].argmax(axis=0)
                ],
            )
        )
    return pairs
