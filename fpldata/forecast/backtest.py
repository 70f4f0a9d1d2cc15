"""Forecasting a past season a deadline at a time, from what was known at each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import msgspec
import numpy as np

from fpldata.forecast.archive import ArchiveError
from fpldata.forecast.arrays import Array, Columns
from fpldata.forecast.metrics import ForecastOutcome, Grade, grade
from fpldata.forecast.model import ForecastModel
from fpldata.forecast.rates import Rates
from fpldata.forecast.training import TrainingWeek, train

REFIT_EVERY_GAMEWEEKS = 8
SHIPPED_GRADES = Path(__file__).with_name("backtest.json")


@dataclass(frozen=True)
class BacktestWeek:
    week: TrainingWeek
    model: ForecastModel  # Trained on nothing later than the week's deadline.

    @cached_property
    def rates(self) -> Rates:
        return self.model.predict(self.week.features)

    @cached_property
    def forecast(self) -> Columns:
        """By row of the week's features."""
        return self.rates.expect()

    def by_player(self, values: Array, ahead: int = 0) -> dict[int, float]:
        """Summed over a double, for the players whose club has a match."""
        about = self.week.features.about
        rows = about["ahead"] == ahead
        ids, place = np.unique(about["player_id"][rows], return_inverse=True)
        return dict(zip(ids.tolist(), np.bincount(place, values[rows]).tolist(), strict=True))

    def scores(self, ahead: int = 0) -> dict[int, float]:
        outcome = self.week.outcome
        known = self.by_player(np.isfinite(outcome["known_day"]), ahead)
        return {i: p for i, p in self.by_player(outcome["points"], ahead).items() if known[i]}

    def grade(self) -> Grade | None:
        week = self.week
        ours = self.by_player(self.forecast["points"])
        pairs = {i: ForecastOutcome(points, week.fpl_points[i]) for i, points in ours.items()}
        return grade(week.start_year, week.gameweek, pairs, self.scores())


def walk_forward(
    weeks: Sequence[TrainingWeek], start_year: int, first: int
) -> Iterator[BacktestWeek]:
    wanted = [week for week in weeks if week.start_year == start_year and week.gameweek >= first]
    if not wanted:
        raise ArchiveError(f"That season has no deadline from gameweek {first} on.")
    for start in range(0, len(wanted), REFIT_EVERY_GAMEWEEKS):
        model = train(weeks, until=wanted[start].now)
        for week in wanted[start : start + REFIT_EVERY_GAMEWEEKS]:
            yield BacktestWeek(week, model)


@cache
def shipped_grades() -> list[Grade]:
    """The backtest that was run when the shipped model was built."""
    return msgspec.json.decode(SHIPPED_GRADES.read_bytes(), type=list[Grade])
