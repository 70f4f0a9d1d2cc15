"""A past gameweek's choices: what each was expected to gain, and what it did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from fpldata.advice.selection import LineupOptimizer
from fpldata.forecast.tracking import StoredProjection
from fpldata.managers.points import ManagerGameweek
from fpldata.rules.lineups import Lineup
from fpldata.rules.substitutions import field_lineup
from fpldata.snapshot import Snapshot
from fpldata.stats.scoreboard import scoreboard


class Gain(NamedTuple):
    """Of what the manager did over the alternative."""

    expected: float
    actual: int


@dataclass(frozen=True)
class Hindsight:
    snapshot: Snapshot
    gameweek: int
    sheet: ManagerGameweek
    foreseen: Mapping[int, StoredProjection]

    @cached_property
    def selector(self) -> LineupOptimizer:
        week = {i: self.foreseen.get(i, StoredProjection()).week for i in self.sheet.tallies}
        return LineupOptimizer(self.snapshot, self.gameweek, week, self.sheet.picks.chip)

    @property
    def expected(self) -> float:
        return self.selector.total(self.sheet.lineup)

    @cached_property
    def surprises(self) -> dict[int, float]:
        """Points over expectation, for each starter whose matches are over."""
        sheet = self.sheet
        return {
            i: (sheet.tallies[i].points - self.selector.points[i]) * max(1, times)
            for i, times in sheet.fielded.multipliers.items()
            if (times or i in sheet.lineup.starters) and not sheet.tallies[i].unfinished
        }

    @cached_property
    def other_armbands(self) -> Lineup:
        """The forecast's captain; or if the manager chose him too, its second choice."""
        picked = self.sheet.lineup
        first, second = self.selector.armbands(picked.starters)
        if first == picked.captain_id:
            first, second = second, first
        return replace(picked, captain_id=first, vice_id=second)

    @cached_property
    def other_eleven(self) -> Lineup:
        """The forecast's, with the manager's armbands wherever their wearers start."""
        picked, best = self.sheet.lineup, self.selector.best()
        if not {picked.captain_id, picked.vice_id} <= set(best.starters):
            return best
        return replace(best, captain_id=picked.captain_id, vice_id=picked.vice_id)

    def gain_over(self, other: Lineup) -> Gain:
        snapshot, tallies = self.snapshot, self.sheet.tallies
        absent = {i for i, tally in tallies.items() if tally.absent}
        fielded = field_lineup(snapshot.rules, snapshot.players, other, self.selector.chip, absent)
        score = fielded.score({i: tally.points for i, tally in tallies.items()})
        return Gain(self.expected - self.selector.total(other), self.sheet.points - score)


def points_over(snapshot: Snapshot, player_id: int, gameweeks: Sequence[int]) -> int | None:
    """None if we lack any of his matches."""
    tallies = [scoreboard(snapshot, gameweek).tally(player_id) for gameweek in gameweeks]
    return sum(t.points for t in tallies) if all(t.known for t in tallies) else None
