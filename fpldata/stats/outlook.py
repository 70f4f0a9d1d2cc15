"""The forecast laid out for comparing many players or clubs at once."""

from collections.abc import Sequence
from math import exp

import numpy as np

from fpldata.forecast.arrays import indices
from fpldata.forecast.clubs import rate_clubs
from fpldata.forecast.expected import Forecast
from fpldata.forecast.match_history import MatchHistoryArrays
from fpldata.game import Fixture
from fpldata.snapshot import Snapshot
from fpldata.stats.totals import Column


class FixtureOutlook:
    """Use through `snapshot.derived(Outlook)`. Rows are in the order of `snapshot.players`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.row = {player_id: row for row, player_id in enumerate(snapshot.players)}
        self._points = np.zeros((len(self.row), max(snapshot.gameweeks, default=0) + 1))
        self.clean_sheets = np.zeros_like(self._points)  # Those that he would be paid for.
        # By club id and fixture id.
        self.clean_sheet_chance: dict[tuple[int, int], float] = {}
        for match in snapshot.season.projections:
            side = snapshot.players[match.player_id].club_id, match.fixture_id
            self.clean_sheet_chance[side] = match.clean_sheet_chance
            if gameweek := snapshot.fixtures[match.fixture_id].gameweek:
                cell = self.row[match.player_id], gameweek
                self._points[cell] += match.points
                self.clean_sheets[cell] += match.clean_sheet_chance * match.sixty_chance

    def weekly_points(self, forecast: Forecast, gameweeks: Sequence[int]) -> Column:
        """A row for each player and a column for each gameweek, with the user's own minutes."""
        points = self._points[:, list(gameweeks)]
        for player_id in forecast.overrides.keys() & self.row.keys():
            points[self.row[player_id]] = [forecast.points(player_id, week) for week in gameweeks]
        return points


def expected_goals(snapshot: Snapshot) -> dict[tuple[int, int], float]:
    """By club id and fixture id, from the clubs' ratings, so it reaches beyond the forecast."""
    ledger = MatchHistoryArrays(snapshot)
    sides = [(club, f) for f in snapshot.fixtures.values() for club in (f.home_id, f.away_id)]
    goals = rate_clubs(ledger).goals(
        indices(ledger.club_index[club] for club, _ in sides),
        indices(ledger.club_index[fixture.opponent_id(club)] for club, fixture in sides),
        np.array([club == fixture.home_id for club, fixture in sides]),
    )
    return dict(zip(((club, f.id) for club, f in sides), goals.tolist(), strict=True))


def goals_for(snapshot: Snapshot, club_id: int, fixture: Fixture) -> float:
    return snapshot.derived(expected_goals)[club_id, fixture.id]


def clean_sheet_chance(snapshot: Snapshot, club_id: int, fixture: Fixture) -> float:
    """The forecast's or, beyond it, the Poisson chance that the opponents do not score."""
    forecast = snapshot.derived(FixtureOutlook).clean_sheet_chance.get((club_id, fixture.id))
    return forecast or exp(-goals_for(snapshot, fixture.opponent_id(club_id), fixture))
