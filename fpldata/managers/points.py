"""A manager's points in a gameweek, worked out from their picks and the players' matches."""

from collections.abc import Iterable

from fpldata.api.managers import Picks, Transfer
from fpldata.game import Record
from fpldata.managers.squad import lineup_as_picked
from fpldata.rules.lineups import Lineup
from fpldata.rules.substitutions import Fielded, field_lineup
from fpldata.scoreboard import Scoreboard, Tally


class Sheet(Record, frozen=True, kw_only=True):
    """One team's gameweek."""

    picks: Picks
    lineup: Lineup  # As picked.
    fielded: Fielded
    tallies: dict[int, Tally]
    computed: bool  # If not, we lack match data and everything is as FPL last gave it.
    points: int  # Before the hit.

    @property
    def hit(self) -> int:
        return self.picks.week.hit

    @property
    def net_points(self) -> int:
        return self.points - self.hit

    @property
    def counted_ids(self) -> list[int]:
        return [id_ for id_, times in self.fielded.multipliers.items() if times]

    @property
    def left_ids(self) -> list[int]:
        """Those who count and are in a match, or have one to come."""
        return [id_ for id_ in self.counted_ids if self.tallies[id_].unfinished]

    @property
    def bench_points(self) -> int:
        if not self.computed:
            return self.picks.week.bench_points
        return sum(self.tallies[i].points for i, n in self.fielded.multipliers.items() if not n)

    @property
    def armband_points(self) -> int:
        armband_id = self.fielded.armband_id
        return 0 if armband_id is None else self.contribution(armband_id)

    def contribution(self, player_id: int) -> int:
        return self.tallies[player_id].points * self.fielded.multipliers[player_id]


def score_picks(board: Scoreboard, picks: Picks) -> Sheet:
    snapshot = board.snapshot
    lineup = lineup_as_picked(snapshot.rules, picks)
    tallies = {id_: board.tally(id_) for id_ in lineup.starters + lineup.bench}
    if computed := all(tally.known for tally in tallies.values()):
        absent = {id_ for id_, tally in tallies.items() if tally.absent}
        fielded = field_lineup(snapshot.rules, snapshot.players, lineup, picks.chip, absent)
        points = fielded.score({id_: tally.points for id_, tally in tallies.items()})
    else:
        fielded, points = fielded_officially(picks), picks.week.points
    return Sheet(
        picks=picks,
        lineup=lineup,
        fielded=fielded,
        tallies=tallies,
        computed=computed,
        points=points,
    )


def fielded_officially(picks: Picks) -> Fielded:
    return Fielded(
        multipliers={pick.player_id: pick.multiplier for pick in picks.picks},
        substitutes={sub.off_id: sub.on_id for sub in picks.substitutions},
        armband_id=next((pick.player_id for pick in picks.picks if pick.multiplier > 1), None),
    )


def net_transfers(transfers: Iterable[Transfer], gameweek: int) -> tuple[list[int], list[int]]:
    """Who was sold and who was bought, leaving out anyone who went and came back."""
    balance: dict[int, int] = {}
    for transfer in transfers:
        if transfer.gameweek == gameweek:
            balance[transfer.sold_id] = balance.get(transfer.sold_id, 0) - 1
            balance[transfer.bought_id] = balance.get(transfer.bought_id, 0) + 1
    return [i for i, n in balance.items() if n < 0], [i for i, n in balance.items() if n > 0]
