"""A problem as a mixed-integer program, once its wildcard and Free Hit weeks are chosen.

Only squads, the number of moves and the other two chips are whole numbers. Given those, the best
lineup, armbands and bench order come out whole by themselves.
"""

from dataclasses import dataclass, field

import numpy as np

from fpldata.game import Chip, Position
from fpldata.planner.problem import Problem, Schedule
from fpldata.planner.solver.candidates import CandidateArrays
from fpldata.planner.solver.program import INFINITY, Builder, Floats, Indices, Mask
from fpldata.rules.chips import TRANSFER_CHIPS


@dataclass
class ModelWeek:
    """One squad, and the weeks in which it plays. Its columns run over all candidates."""

    squad: Indices
    unsold: Indices  # Of those who would sell for less than their price: held from the start.
    bank: Indices
    buys: Indices | None = None  # None where moves are unlimited.
    weeks: list[int] = field(default_factory=list)
    roles: list[Indices] = field(default_factory=list)  # For each week, roles by players.


@dataclass(frozen=True)
class Options:
    """A week's ways to use free transfers, side by side."""

    columns: Indices
    frees: Indices  # Held before the week.
    counts: Indices  # Moves made.
    afters: Indices  # Held after it.


class MilpModel:
    def __init__(self, problem: Problem, candidates: CandidateArrays, schedule: Schedule) -> None:
        self.problem, self.candidates, self.schedule = problem, candidates, schedule
        self.weights = problem.values.decay ** np.arange(problem.horizon)
        self._build = Builder()
        self._own_rows: list[Indices] = []
        self.chip_columns: list[tuple[int, Chip, Indices]] = []
        self.options: list[Options] = []
        self.moves: dict[int, Options] = {}  # Of the weeks that allow any.
        self._unmoved = self._build.columns(0)
        self.chain = [self._first_stage()]  # The real squad, each time that it may change.
        self.free_hits: list[ModelWeek] = []
        self._fielded: list[ModelWeek] = []
        self._add_lineup_chips()
        self._add_free_transfers()
        for week in range(problem.horizon):
            self._add_week(week)
        self._limit_moves()
        self.own_rows = np.concatenate(self._own_rows)  # Those that concern one player alone.
        self.program = self._build.finish()
        self.players = self._player_of_each_column()
        self.shared_columns = np.flatnonzero(self.players < 0)

    @property
    def choices(self) -> list[ModelWeek]:
        """Every squad but the one that is given."""
        return self.chain[1:] + self.free_hits

    def read(self, solution: Floats) -> tuple[list[list[int]], Schedule]:
        """The fifteen who play in each week, and the chips."""
        squads = [self.candidates.ids[solution[s.squad] > 0.5].tolist() for s in self._fielded]
        played = {week: chip for week, chip, column in self.chip_columns if solution[column] > 0.5}
        return squads, self.schedule | played

    def _player_of_each_column(self) -> Indices:
        players = np.full(len(self.program.cost), -1)
        for stage in self.chain + self.free_hits:
            for columns in (stage.squad, stage.buys, *stage.roles):
                if columns is not None:
                    players[columns] = np.arange(len(stage.squad))
        return players

    def _first_stage(self) -> ModelWeek:
        build, owned, bank = self._build, self.candidates.owned, self.problem.bank_tenths
        unsold = build.columns(np.zeros(np.count_nonzero(self.candidates.discounts)), lower=1)
        return ModelWeek(build.columns(0, owned, owned), unsold, build.columns(0, bank, bank))

    def _add_week(self, week: int) -> None:
        chip = self.schedule.get(week)
        if chip == Chip.FREE_HIT:
            self.free_hits.append(stage := self._new_stage(week))
        else:
            if week in self.moves or self.problem.is_unlimited(week, chip):
                self.chain.append(self._new_stage(week))
            stage = self.chain[-1]
        self._fielded.append(stage)
        self._add_lineup(week, stage)
        self._add_constraints(week, stage)
        interest = self.weights[week] * self.problem.values.million_in_bank / 10
        self._build.earn(self.chain[-1].bank, interest)
        if chip:
            self._build.offset -= self.problem.chip_cost(chip, week)

    def _new_stage(self, week: int) -> ModelWeek:
        build, candidates, before = self._build, self.candidates, self.chain[-1]
        squad = build.columns(np.zeros(len(candidates.ids)), integer=True)
        sizes = [self.problem.rules.positions[position].in_squad for position in Position]
        build.put(build.rows(sizes, sizes)[candidates.positions], squad)
        stage = ModelWeek(squad, *self._add_money(squad, before))
        self._limit_clubs(week, squad)
        build.at_most(squad[candidates.withdrawn], before.squad[candidates.withdrawn])
        if week in self.moves:
            stage.buys = build.columns(np.zeros(len(squad)))
            self._own_rows.append(build.at_most(squad, before.squad, stage.buys))
            options = self.moves[week]
            build.row((stage.buys, 1), (options.columns, -options.counts), upper=0)
        return stage

    def _add_money(self, squad: Indices, before: ModelWeek) -> tuple[Indices, Indices]:
        """Prices stand still, so the bank and the squad's selling value have a constant sum."""
        build, candidates = self._build, self.candidates
        cheaper = candidates.discounts != 0
        unsold = build.columns(np.zeros(len(before.unsold)))
        build.at_most(unsold, before.unsold)
        build.at_most(unsold, squad[cheaper])
        wealth = self.problem.bank_tenths + sum(self.problem.selling_tenths.values())
        bank = build.columns(0, upper=wealth)
        spent = (squad, candidates.prices), (unsold, -candidates.discounts[cheaper]), (bank, 1)
        build.row(*spent, lower=wealth, upper=wealth)
        return unsold, bank

    def _limit_clubs(self, week: int, squad: Indices) -> None:
        build, clubs, limit = self._build, self.candidates.clubs, self.problem.rules.club_limit
        excess = np.maximum(0, np.bincount(clubs, self.candidates.owned) - limit)
        rows = build.rows(upper=np.full(len(excess), limit))
        build.put(rows[clubs], squad)
        if excess.any() and week in self.moves:
            # A real transfer can leave four from a club. They may stay until the next move.
            before, self._unmoved = self._unmoved, build.columns(0)
            options = self.moves[week]
            build.at_most(self._unmoved, before)
            build.row((self._unmoved, 1), (options.columns[options.counts == 0], -1), upper=0)
            build.put(rows, self._unmoved, -excess)

    def _add_lineup_chips(self) -> None:
        build = self._build
        for option in self.problem.chips:
            if option.chip not in TRANSFER_CHIPS:
                weeks = [week for week in option.weeks if week not in self.schedule]
                columns = build.columns(-np.array([*map(option.cost, weeks)]), integer=True)
                build.row((columns, 1), lower=option.forced, upper=1)
                self.chip_columns += [
                    (week, option.chip, columns[[place]]) for place, week in enumerate(weeks)
                ]

    def _add_lineup(self, week: int, stage: ModelWeek) -> None:
        """Each player takes one role at most. With none, he is last on the bench."""
        build, candidates, values = self._build, self.candidates, self.problem.values
        points = self.weights[week] * candidates.points[week]
        keeper_weight, *outfield_weights, last_weight = values.bench_weights
        idle = np.where(candidates.keepers, keeper_weight, last_weight)
        build.earn(stage.squad, idle * points)
        roles: list[Indices] = []

        def role(weight: float, open_to: Mask | bool = True) -> Indices:
            roles.append(build.columns((weight - idle) * points, upper=open_to))
            return roles[-1]

        chips = {chip: column for when, chip, column in self.chip_columns if when == week}
        build.row(*((column, 1) for column in chips.values()), upper=1)
        boost, triple = chips.get(Chip.BENCH_BOOST), chips.get(Chip.TRIPLE_CAPTAIN)
        starters = [role(1), captain := role(2), vice := role(1 + values.vice_weight)]
        self._fill_once(vice)
        self._fill_once(captain, unless=triple)
        for weight in outfield_weights:
            self._fill_once(role(weight, ~candidates.keepers), unless=boost)
        if triple is not None:
            starters.append(role(3))
            build.row((starters[-1], 1), (triple, -1), lower=0, upper=0)
        if boost is not None:
            self._boost_bench(role(1), boost)
        self._keep_formation(np.array(starters))
        rows = build.rows(upper=np.zeros(len(points)))
        build.put(rows, roles)
        build.put(rows, stage.squad, -1)
        self._own_rows.append(rows)
        stage.weeks.append(week)
        stage.roles.append(np.array(roles))

    def _fill_once(self, role: Indices, unless: Indices | None = None) -> None:
        columns = role if unless is None else np.concatenate([role, unless])
        self._build.row((columns, 1), lower=1, upper=1)

    def _boost_bench(self, boosted: Indices, boost: Indices) -> None:
        rules = self.problem.rules
        bench_size = rules.squad_size - rules.lineup_size
        self._build.row((boosted, 1), (boost, -bench_size), lower=0, upper=0)
        # Implied for a whole chip. Without it, a quarter of the chip would boost a whole player.
        self._build.at_most(boosted, boost)

    def _keep_formation(self, starters: Indices) -> None:
        build, rules = self._build, self.problem.rules
        build.row((starters, 1), lower=rules.lineup_size, upper=rules.lineup_size)
        limits = [rules.positions[position] for position in Position]
        rows = build.rows([p.min_starting for p in limits], [p.max_starting for p in limits])
        build.put(rows[self.candidates.positions], starters)

    def _add_free_transfers(self) -> None:
        """One unit flows through the weeks, along options of (free transfers held, moves made)."""
        problem, build = self.problem, self._build
        build.offset += problem.values.free_transfers[problem.free_transfers]
        states = {problem.free_transfers: build.rows(1, 1)[0]}
        for week in range(problem.horizon):
            chip = self.schedule.get(week)
            options = [
                (free, moves, problem.free_after(week, chip, free, moves))
                for free in states
                for moves in range(self._most_moves(week, free) + 1)
            ]
            gains = [
                problem.banking_gain(week, free, after) - problem.moves_cost(free, moves)
                for free, moves, after in options
            ]
            columns = build.columns(self.weights[week] * np.array(gains), integer=True)
            frees, counts, afters = np.array(options).T
            build.put([states[free] for free in frees], columns)
            states = {after: build.rows(0, 0)[0] for after in np.unique(afters).tolist()}
            build.put([states[after] for after in afters], columns, -1)
            self.options.append(Options(columns, frees, counts, afters))
            if counts.any():
                self.moves[week] = self.options[-1]
        build.put(list(states.values()), build.columns(np.zeros(len(states))))

    def _most_moves(self, week: int, free: int) -> int:
        problem, constraints = self.problem, self.problem.constraints_in(week)
        quiet = week >= problem.horizon - problem.quiet_weeks
        if quiet or problem.is_unlimited(week, self.schedule.get(week)):
            return 0
        hits = min([problem.max_hits, *(w.max_hits for w in constraints if w.max_hits is not None)])
        return min([free + hits, *(w.max_moves for w in constraints if w.max_moves is not None)])

    def _limit_moves(self) -> None:
        for constraint in self.problem.constraints:
            if constraint.max_moves is not None:
                moves = (
                    (o.columns, o.counts)
                    for week, o in self.moves.items()
                    if constraint.covers(week)
                )
                self._build.row(*moves, upper=constraint.max_moves)

    def _add_constraints(self, week: int, stage: ModelWeek) -> None:
        build, among = self._build, self.candidates.among
        for constraint in self.problem.constraints_in(week):
            build.bound(stage.squad[among(constraint.avoid_ids)], upper=0)
            binds_free_hit = constraint.binds_free_hit and week == constraint.first_week
            if stage is not self.chain[-1] and not binds_free_hit:
                continue  # The real squad already grants it, and a Free Hit's is only lent.
            build.bound(stage.squad[among(constraint.own_ids)], lower=1)
            build.bound(stage.bank, lower=constraint.min_bank_tenths)
            for quota in constraint.quotas:
                most = INFINITY if quota.most is None else quota.most
                build.row((stage.squad[among(quota.ids)], 1), lower=quota.least, upper=most)
