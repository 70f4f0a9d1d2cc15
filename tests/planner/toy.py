"""A tiny league whose forecast a test writes, to see one rule at a time."""

from datetime import UTC, datetime, timedelta

import numpy as np
from msgspec import structs

from fpldata.forecast.expected import Forecast
from fpldata.forecast.rates import BAND_STARTS, RATES, STORED_TYPE
from fpldata.game import (
    Chip,
    ChipWindow,
    Club,
    Fixture,
    Gameweek,
    MatchRates,
    Player,
    Rules,
    Season,
)
from fpldata.planner.build_problem import build_problem
from fpldata.planner.legality import check_plan
from fpldata.planner.solver.search import solve
from fpldata.planner.solver.work_budget import WorkBudget
from fpldata.rules.transfers import Squad
from fpldata.snapshot import Snapshot
from tests.planner.instances import POSITIONS

START = datetime(2030, 8, 1, tzinfo=UTC)
HALVES = ((1, 19), (20, 38))
WINDOWS = tuple(
    ChipWindow(chip=chip, first_gameweek=first, last_gameweek=last)
    for chip in Chip
    for first, last in HALVES
)
DEFENDERS, MIDFIELDERS, FORWARDS = range(3, 8), range(8, 13), range(13, 16)


class Toy:
    """The squad is players 1 to 15, each of his own club, at £5.0m and 3 points a week."""

    def __init__(self, gameweek=10, start_year=2030):
        self.players, self.points, self.start_year = {}, {}, start_year
        for position, limits in POSITIONS.items():
            for _ in range(limits.in_squad):
                self.add(position, 3)
        self.squad = Squad(
            gameweek=gameweek,
            purchase_tenths=dict.fromkeys(self.players, 50),
            bank_tenths=0,
            banked_transfers=1,
        )

    def add(self, position, points, price=50, club=None):
        """Points are for every week, or a list of the coming weeks'."""
        id_ = len(self.players) + 1
        self.players[id_] = Player(
            id=id_,
            code=id_,
            name=f"P{id_}",
            club_id=club or id_,
            position=position,
            price_tenths=price,
        )
        self.points[id_] = points
        return id_

    def change(self, id_, **fields):
        self.players[id_] = structs.replace(self.players[id_], **fields)

    def hold(self, **fields):
        self.squad = structs.replace(self.squad, **fields)

    def rates(self, week, ahead):
        """Everyone is sure to play for a few minutes, and an adjustment makes up his points."""
        weekly = [
            [*p, 0, 0, 0, 0] if isinstance(p, list) else [p] * 4 for p in self.points.values()
        ]
        values = np.zeros((len(weekly), len(RATES), len(BAND_STARTS)), STORED_TYPE)
        values[:, RATES.index("chance"), 1] = 1
        values[:, RATES.index("adjustment"), 1] = [points[ahead] - 1 for points in weekly]
        return MatchRates(id=week, player_ids=tuple(self.points), values=values.tobytes())

    def snapshot(self):
        weeks = range(self.squad.gameweek, min(39, self.squad.gameweek + 4))
        projections = tuple(self.rates(week, ahead) for ahead, week in enumerate(weeks))
        season = Season(
            version=1,
            start_year=self.start_year,
            fetched_at=START,
            rules=Rules(positions=POSITIONS, chips=WINDOWS),
            clubs=tuple(Club(id=i, code=i, name=f"C{i}", short_name=f"C{i}") for i in self.players),
            players=tuple(self.players.values()),
            gameweeks=tuple(
                Gameweek(id=n, deadline=START + timedelta(weeks=n)) for n in range(1, 39)
            ),
            fixtures=tuple(Fixture(id=week, gameweek=week, home_id=1, away_id=2) for week in weeks),
            projections=projections,
        )
        return Snapshot(season)

    def forecast(self):
        return Forecast(self.snapshot(), START + timedelta(weeks=self.squad.gameweek, days=-1))

    def problem(self, horizon=3, **fields):
        problem = build_problem(self.forecast(), self.squad, horizon)
        return structs.replace(problem, **fields)

    def plan(self, horizon=3, **fields):
        return self.solved(self.problem(horizon, **fields))

    def solved(self, problem, work=10):
        if plan := solve(problem, WorkBudget(work, seconds=600)):
            check_plan(self.snapshot(), self.squad, plan)
        return plan

    async def solve(self, problem, share):
        return self.solved(problem, 10 * share)
