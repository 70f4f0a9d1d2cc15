"""The forecast laid out for comparing many players or clubs at once."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from fpldata.forecast.expected import Forecast
from fpldata.form.totals import Column
from fpldata.snapshot import Snapshot


class Outlook:
    """Use through `snapshot.derived(Outlook)`. Rows are in the order of `snapshot.players`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.row = {player_id: row for row, player_id in enumerate(snapshot.players)}
        self._points = np.zeros((len(self.row), max(snapshot.gameweeks, default=0) + 1))
        self.clean_sheets = np.zeros_like(self._points)  # Those that he would be paid for.
        # By club id and fixture id.
        self.clean_sheet_chance: dict[tuple[int, int], float] = {}
        self.attack_points: dict[tuple[int, int], float] = defaultdict(float)
        for match in snapshot.season.projections:
            side = snapshot.players[match.player_id].club_id, match.fixture_id
            self.clean_sheet_chance[side] = match.clean_sheet_chance
            self.attack_points[side] += match.attack_points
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


def clean_sheet_chances(snapshot: Snapshot, club_id: int, gameweeks: Sequence[int]) -> list[float]:
    """One for each of the club's forecast matches in these gameweeks."""
    chances = snapshot.derived(Outlook).clean_sheet_chance
    sides = ((club_id, f.id) for f in snapshot.club_fixtures(club_id) if f.gameweek in gameweeks)
    return [chances[side] for side in sides if side in chances]
