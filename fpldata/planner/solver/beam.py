"""Beam search, for good plans quickly: week by week, keep only the most promising squads.

A squad's past is valued exactly, and its future at the relaxation's prices, by which each player
has a worth of his own. So all of a week's swaps can be ranked at once. This proves nothing and
overlooks some rules: its squads count only once the model has accepted them.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from fpldata.game import Chip
from fpldata.planner.solver.model import MilpModel, ModelWeek
from fpldata.planner.solver.pricing import LagrangianBound, Paths
from fpldata.planner.solver.program import Floats, Indices, Mask
from fpldata.planner.solver.relaxation import TOLERANCE, Relaxed
from fpldata.planner.solver.squads import Pool, Squads
from fpldata.planner.solver.work_budget import WorkBudget

POOL_SIZE = 70
WISH_POINTS = 100.0  # Enough to outweigh any difference in points.
NEVER = -1e9
MAX_REPAIRS = 4  # A whole new squad is the relaxation's own, rounded, with so many swaps.
TRIED_PER_KEPT = 3

Stop = Callable[[], bool]


def guess_squads(
    model: MilpModel, root_lp: Relaxed, width: int, budget: WorkBudget, must_stop: Stop
) -> Indices | None:
    """The squad columns of the best plan that beams of this width find."""
    real, *lent = (Beam(model, root_lp, paths, budget) for paths in root_lp.prices.paths)
    held = real.search(width, model.candidates.owned, must_stop)
    if held is None:
        return None
    for beam, stage in zip(lent, model.free_hits, strict=True):
        before = [
            squad
            for squad, s in zip(held, model.chain[1:], strict=False)
            if s.weeks[0] < stage.weeks[0]
        ]
        unsold = np.all([model.candidates.owned, *before], axis=0)
        if (squads := beam.search(width, unsold, must_stop)) is None:
            return None
        held += squads
    return np.concatenate([s.squad[squad] for s, squad in zip(model.choices, held, strict=True)])


class Beam:
    """Along one run of squads: the real ones, or a Free Hit's alone."""

    def __init__(
        self, model: MilpModel, root_lp: Relaxed, paths: Paths, budget: WorkBudget
    ) -> None:
        self._model, self._solution, self._paths, self._budget = (
            model,
            root_lp.solution,
            paths,
            budget,
        )
        self._lent = paths.chain is not model.chain
        self._steps = range(0 if self._lent else 1, len(paths.chain))
        self._pool = Pool(
            model, promising_players(model, root_lp, paths.chain[self._steps.start :])
        )
        self._wealth = model.problem.bank_tenths + sum(model.problem.selling_tenths.values())
        self._chips = likely_chips(model, root_lp.solution)
        self._transfers = Transfers(model, root_lp.prices)

    def search(self, width: int, unsold: Mask, must_stop: Stop) -> list[Mask] | None:
        """Who is in each squad. `unsold` are those who still sell for less than their price."""
        if not self._steps:
            return []
        history = [self._start(unsold)]
        for step in self._steps:
            tried = []
            for squads in self._options(history[-1], step, width):
                if must_stop():
                    return None
                tried.append(squads)
            history.append(self._best(Squads.joined(tried), step, width))
            if not len(history[-1]):
                return None
        return self._traced_back(history[1:])

    def _traced_back(self, history: list[Squads]) -> list[Mask]:
        row, held = 0, np.zeros((len(history), len(self._model.candidates.ids)), bool)
        for squad, squads in zip(held[::-1], history[::-1], strict=True):
            squad[self._pool.members[squads.players[row]]] = True
            row = squads.origin[row]
        return list(held)

    def _start(self, unsold: Mask) -> Squads:
        candidates, members = self._model.candidates, self._pool.members
        players = self._pool.favourites(candidates.owned[members].astype(float))[None]
        selling = (candidates.prices - candidates.discounts * unsold)[members][players]
        free = np.array([self._model.problem.free_transfers])
        squads = Squads(players, selling, players < 0, free, np.zeros(1), np.zeros(1, np.intp))
        self._transfers.wait(squads, range(self._paths.chain[self._steps.start].weeks[0]))
        return squads

    def _options(self, before: Squads, step: int, width: int) -> Iterator[Squads]:
        """The squads after no move, then the likeliest after one, after two and so on."""
        stage, transfers = self._paths.chain[step], self._transfers
        week, unlimited = stage.weeks[0], stage.buys is None
        squads = replace(before, moved=before.players < 0, origin=np.arange(len(before)))
        prices = self._pool.prices
        if unlimited:
            squads, prices = self._redrawn(squads, stage)
        yield transfers.made(squads, week, 0)
        worths = self._ahead(step) + self._required_bonus(stage)
        worths += self._paths.inside[step][self._pool.members].clip(-WISH_POINTS)
        idle_money = self._paths.bank_gains[step]
        for count in range(1, 1 + (MAX_REPAIRS if unlimited else transfers.most(week))):
            if not len(squads):
                return
            scores, spare = self._score_swaps(squads, worths, prices, stage)
            counted = 0 if unlimited else count
            stopping = transfers.outlook[week][squads.free, counted][:, None]
            finished = np.where(spare < 0, NEVER, scores + stopping + idle_money * spare)
            yield transfers.made(
                self._swapped(squads, finished, prices, TRIED_PER_KEPT * width), week, counted
            )
            going_on = stopping if unlimited else transfers.beyond(week, count)[squads.free, None]
            squads = self._swapped(squads, scores + going_on, prices, width)

    def _redrawn(self, squads: Squads, stage: ModelWeek) -> tuple[Squads, Floats]:
        """Before a wildcard, squads differ only in their past and their free transfers.

        Also gives what each player costs, as one who is put back was never sold.
        """
        squads = squads[distinct(squads.free)]
        players = self._pool.favourites(self._solution[stage.squad][self._pool.members])
        selling = np.tile(self._pool.prices, (len(squads), 1))
        np.put_along_axis(selling, squads.players, squads.selling, axis=1)
        drawn = np.tile(players, (len(squads), 1))
        return replace(squads, players=drawn, selling=selling[:, players]), selling.max(axis=0)

    def _score_swaps(
        self, squads: Squads, worths: Floats, prices: Floats, stage: ModelWeek
    ) -> tuple[Floats, Floats]:
        """For each squad and swap, its promise and the money that it leaves."""
        pool, rows = self._pool, np.arange(len(squads))[:, None]
        self._budget.count_beam(len(squads) * len(pool.swap_places))
        held = worths[squads.players]
        without = (squads.value + held.sum(axis=1))[:, None] - held + NEVER * squads.moved
        offered = np.tile(worths, (len(squads), 1))
        offered[rows, squads.players] = NEVER
        spare = self._bank(squads) - self._model.program.lower[stage.bank]
        reach = (spare[:, None] + squads.selling)[:, pool.swap_places]
        return without[:, pool.swap_places] + offered[:, pool.swap_players], reach - prices[
            pool.swap_players
        ]

    def _swapped(self, squads: Squads, scores: Floats, prices: Floats, most: int) -> Squads:
        """The different squads that the best swaps make."""
        pool, flat = self._pool, scores.ravel()
        # Swaps in another order make the same squad, so take more than are wanted.
        best = highest(flat, 2 * most)
        rows, swaps = np.divmod(best[flat[best] > NEVER / 2], scores.shape[1])
        places, players = pool.swap_places[swaps], pool.swap_players[swaps]
        change = pool.hashes[players] - pool.hashes[squads.players[rows, places]]
        kept = distinct(self._keys(squads)[rows] + change)[:most]
        swapped, at = squads[rows[kept]], (np.arange(len(kept)), places[kept])
        swapped.players[at], swapped.selling[at] = players[kept], prices[players[kept]]
        swapped.moved[at] = True
        return swapped

    def _best(self, squads: Squads, step: int, width: int) -> Squads:
        """Of those that are legal, best first, as the next stage finds them."""
        model, stage = self._model, self._paths.chain[step]
        squads = squads[self._is_legal(squads, stage)]
        self._budget.count_beam(12 * len(squads) * len(stage.weeks))
        interest = (
            0 if self._lent else model.problem.values.million_in_bank / 10 * self._bank(squads)
        )
        squads.value += self._required_bonus(stage)[squads.players].sum(axis=1)
        for week in stage.weeks:
            lineup = self._pool.lineup_values(squads.players, week, self._chips.get(week))
            squads.value += model.weights[week] * (lineup + interest)
        until = next((s.weeks[0] for s in self._paths.chain[step + 1 :]), model.problem.horizon)
        self._transfers.wait(squads, range(stage.weeks[0] + 1, until))
        promise = (
            self._ahead(step)[squads.players].sum(axis=1)
            + self._transfers.worth[until, squads.free]
        )
        squads = squads[np.argsort(-(squads.value + promise), kind="stable")]
        return squads[distinct(self._keys(squads))[:width]]

    def _is_legal(self, squads: Squads, stage: ModelWeek) -> Mask:
        model, pool = self._model, self._pool
        legal = pool.within_club_limit(squads.players) & (squads.value > NEVER / 2)
        legal &= self._bank(squads) >= model.program.lower[stage.bank]
        for constraint in model.problem.constraints_in(stage.weeks[0]):
            for quota in constraint.quotas:
                held = model.candidates.among(quota.ids)[pool.members][squads.players].sum(axis=1)
                legal &= held == held.clip(quota.least, quota.most)
        return legal

    def _ahead(self, step: int) -> Floats:
        """What it is worth later to hold each player now."""
        ahead = self._paths.ahead_in[step] - self._paths.ahead_out[step]
        return ahead[self._pool.members].clip(-WISH_POINTS, WISH_POINTS)

    def _required_bonus(self, stage: ModelWeek) -> Floats:
        program, columns = self._model.program, stage.squad[self._pool.members]
        return WISH_POINTS * (program.lower[columns] + program.upper[columns] - 1)

    def _bank(self, squads: Squads) -> Floats:
        bank: Floats = self._wealth - squads.selling.sum(axis=1)
        return bank

    def _keys(self, squads: Squads) -> Indices:
        keys: Indices = self._pool.hashes[squads.players].sum(axis=1) + squads.free
        return keys


class Transfers:
    """Tables by week, free transfers held and moves made."""

    def __init__(self, model: MilpModel, prices: LagrangianBound) -> None:
        weeks, states = model.problem.horizon, model.problem.rules.max_free_transfers + 1
        shape = weeks, states, 2 + max(options.counts.max() for options in model.options)
        self._gains, self._afters = np.full(shape, NEVER), np.zeros(shape, np.intp)
        self.outlook = np.full(shape, NEVER)  # The gain, and the worth of what is left.
        self.worth = np.zeros((weeks + 1, states))  # Of holding so many as the week begins.
        self._move_prices = np.zeros(weeks)
        for stage, fees in zip(model.chain[1:], prices.paths[0].fees[1:], strict=True):
            self._move_prices[stage.weeks[0]] = -np.max(fees)
        for week, options in reversed(list(enumerate(model.options))):
            at = week, options.frees, options.counts
            self._gains[at], self._afters[at] = model.program.cost[options.columns], options.afters
            self.outlook[at] = self._gains[at] + self.worth[week + 1, options.afters]
            self.worth[week] = self.beyond(week, -1) - self._move_prices[week]

    def most(self, week: int) -> int:
        return int(np.flatnonzero(self._gains[week].max(axis=0) > NEVER)[-1])

    def beyond(self, week: int, made: int) -> Floats:
        """By free transfers held, the outlook of making at least one more move."""
        later = self.outlook[week, :, made + 1 :]
        best: Floats = (later + self._move_prices[week] * np.arange(1, later.shape[1] + 1)).max(
            axis=1
        )
        return best

    def made(self, squads: Squads, week: int, count: int) -> Squads:
        at = week, squads.free, count
        return replace(squads, value=squads.value + self._gains[at], free=self._afters[at])

    def wait(self, squads: Squads, weeks: range) -> None:
        for week in weeks:
            waited = self.made(squads, week, 0)
            squads.value, squads.free = waited.value, waited.free


def promising_players(model: MilpModel, root_lp: Relaxed, stages: list[ModelWeek]) -> Indices:
    squads = np.array([stage.squad for stage in stages or model.chain])
    used = model.candidates.owned | (root_lp.solution[squads] > TOLERANCE).any(axis=0)
    ranked = np.argsort(
        np.where(used, -1, root_lp.prices.reduced_costs[squads].min(axis=0)), kind="stable"
    )
    return ranked[: max(POOL_SIZE, used.sum())]


def likely_chips(model: MilpModel, solution: Floats) -> dict[int, Chip]:
    """By week. Each goes where the relaxation plays most of it."""
    chips: dict[int, Chip] = {}
    for week, chip, column in sorted(model.chip_columns, key=lambda c: -solution[c[2]].sum()):
        if solution[column].sum() > 0.1 and chip not in chips.values():
            chips.setdefault(week, chip)
    return chips


def highest(scores: Floats, count: int) -> Indices:
    """Their places, highest first."""
    places = np.argpartition(-scores, min(count, len(scores) - 1))[:count]
    return places[np.argsort(-scores[places], kind="stable")]


def distinct(keys: Indices) -> Indices:
    """The place of the first of each, in their order."""
    return np.sort(np.unique(keys, return_index=True)[1])
