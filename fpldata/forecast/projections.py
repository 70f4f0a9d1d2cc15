"""Expected points and chances for each match, indexed by player and gameweek."""

import numpy as np

from fpldata.forecast.arrays import Array, indices
from fpldata.forecast.rates import Rates
from fpldata.game import Record
from fpldata.snapshot import Snapshot


class Projection(Record, frozen=True):
    """Our forecast for one player in one fixture. Every figure allows for his not playing."""

    player_id: int
    fixture_id: int
    points: float  # The sum of the four parts below.
    appearance_points: float
    attack_points: float
    clean_sheet_points: float
    other_points: float
    minutes: float
    play_chance: float
    start_chance: float
    sixty_chance: float  # Of playing 60 minutes or more.
    goal_chance: float
    assist_chance: float
    clean_sheet_chance: float  # Of being paid for one, which takes 60 minutes.
    defensive_chance: float  # Of reaching the threshold of defensive actions.
    haul_chance: float  # Of 10 points or more.
    club_clean_sheet_chance: float  # Whether or not he plays.


FIGURES = Projection.__struct_fields__[2:]


class ProjectionTable:
    """Some or all players' projections. They stay in arrays until one is asked for."""

    def __init__(self, snapshot: Snapshot, rates: Rates) -> None:
        kickoff_order = np.zeros(max(snapshot.fixtures, default=0) + 1, dtype=int)
        kickoff_order[list(snapshot.fixtures)] = range(len(snapshot.fixtures))
        about = rates.about
        keys = kickoff_order[about["fixture_id"]], about["gameweek"], about["player_id"]
        self.rates = rates.take(np.lexsort(keys))
        about, expected = self.rates.about, self.rates.expect()
        self.figures = np.stack([expected[name] for name in FIGURES], axis=1).round(4)

        player_ids, player_of = np.unique(about["player_id"], return_inverse=True)
        self._weeks = max(snapshot.gameweeks, default=0) + 1
        self._index = {player_id: n for n, player_id in enumerate(player_ids.tolist())}
        self._cell = player_of * self._weeks + about["gameweek"]
        self._first_rows = np.searchsorted(self._cell, np.arange(len(player_ids) * self._weeks + 1))
        listed = {player_id: n for n, player_id in enumerate(snapshot.players)}
        self.player_rows = indices(listed[i] for i in self._index)  # In `snapshot.players`.
        # By player id, then gameweek. Plain lists, as a plan reads thousands one by one.
        self.points: dict[int, list[float]] = dict(
            zip(self._index, self.weekly("points").tolist(), strict=True)
        )

    def weekly(self, figure: str) -> Array:
        """A row for each of these players and a column for each gameweek. A double is summed."""
        values = self.figures[:, FIGURES.index(figure)]
        totals = np.bincount(self._cell, values, len(self._index) * self._weeks)
        return totals.reshape(-1, self._weeks)

    def rows_in(self, fixture_id: int) -> Array:
        return np.flatnonzero(self.rates.about["fixture_id"] == fixture_id)

    def matches(self, player_id: int, gameweek: int) -> list[Projection]:
        """In order of kick-off. Gameweek 0 gives his postponed matches."""
        if player_id not in self._index or gameweek >= self._weeks:
            return []
        cell = self._index[player_id] * self._weeks + gameweek
        fixture_ids = self.rates.about["fixture_id"]
        return [
            Projection(player_id, fixture_ids.item(row), *self.figures[row].tolist())
            for row in range(self._first_rows.item(cell), self._first_rows.item(cell + 1))
        ]
