"""A past season's deadlines, each with the forecast that could have been made before it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from fpldata.forecast.archive import ArchiveError, read_seasons
from fpldata.forecast.backtest import walk_forward
from fpldata.forecast.expected import Forecast
from fpldata.forecast.predict import project
from fpldata.forecast.rates import pack_rates, unpack_rates
from fpldata.forecast.training import read_weeks
from fpldata.game import Player, Season, Status
from fpldata.snapshot import Snapshot

NOISE = 0.02  # The standard deviation of the factor on each player's forecasts.


@dataclass(frozen=True)
class ReplayDeadline:
    season: Season  # With its forecast, and without the history that went into that.
    now: datetime

    def perturb_forecast(self, random: np.random.Generator) -> Forecast:
        """Each player's points times his own random factor, so that runs take different paths."""
        rates = unpack_rates(Snapshot(self.season))
        player_ids = rates.about["player_id"]
        change = random.normal(0, NOISE, max(player.id for player in self.season.players) + 1)
        points = np.sum(list(rates.points_by_band().values()), axis=0)
        noisy = rates.replace(adjustment=change[player_ids, None] * points)
        return Forecast(Snapshot(replace(self.season, projections=pack_rates(noisy))), self.now)


def forecast_deadlines(folders: list[Path]) -> Iterator[ReplayDeadline]:
    """Those of the last folder's season. Each model is trained only on what came before it."""
    if len(folders) < 2:
        raise ArchiveError(f"There is no earlier season to learn from before {folders[0].name}.")
    *_, archived = read_seasons(folders)
    trials = walk_forward(list(read_weeks(folders)), archived.whole.start_year, first=1)
    models = {trial.week.gameweek: trial.model for trial in trials}
    players: dict[int, Player] = {}
    for deadline in archived.deadlines():
        snapshot = deadline.snapshot
        # A player whom FPL has stopped listing can still be sold, at his last price.
        players = {i: replace(p, status=Status.GONE) for i, p in players.items()} | snapshot.players
        season = replace(
            snapshot.season,
            players=tuple(players.values()),
            projections=project(snapshot, deadline.now, models[deadline.gameweek]),
            matches=(),
            past_seasons=(),
        )
        yield ReplayDeadline(season, deadline.now)
