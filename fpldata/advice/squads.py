"""A squad over several gameweeks: what it should score, a yardstick, and where it could gain."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

from fpldata.forecast.expected import Forecast
from fpldata.game import Player, Status
from fpldata.rules.lineups import best_lineup, lineup_points
from fpldata.rules.squads import club_violations
from fpldata.rules.transfers import Squad, selling_prices
from fpldata.snapshot import Snapshot
from fpldata.stats.outlook import FixtureOutlook

TRIED_PER_PLACE = 3
WORTH_WAITING_POINTS = 1


class Upgrade(NamedTuple):
    gain: float  # To the best eleven of each gameweek, before any hit.
    sold: Player
    bought: Player
    wait: int  # Gameweeks, as when the one who is sold has a double first.


def template_squad(snapshot: Snapshot) -> list[Player]:
    """The most-owned players who make a squad, whatever they cost."""
    rules, squad = snapshot.rules, list[Player]()
    for player in sorted(snapshot.players.values(), key=lambda p: (-p.ownership_percent, p.id)):
        rivals = sum(other.position == player.position for other in squad)
        if rivals < rules.positions[player.position].in_squad:
            squad += [] if club_violations(rules, [*squad, player]) else [player]
    return squad


def best_timed(sold: Player, bought: Player, before: list[float], after: list[float]) -> Upgrade:
    """From the squad's scores by gameweek, without the transfer and with it."""
    gains = [sum(after[wait:]) - sum(before[wait:]) for wait in range(len(before))]
    wait = next(wait for wait, gain in enumerate(gains) if gain > max(gains) - WORTH_WAITING_POINTS)
    return Upgrade(gains[wait], sold, bought, wait)


class ProjectionWindow:
    """Everyone's expected points in some coming gameweeks."""

    def __init__(self, forecast: Forecast, gameweeks: Sequence[int]) -> None:
        self.snapshot = snapshot = forecast.snapshot
        table = snapshot.derived(FixtureOutlook).weekly_points(forecast, gameweeks)
        self.weeks = [dict(zip(snapshot.players, w, strict=True)) for w in table.T.tolist()]
        self.totals = dict(zip(snapshot.players, table.sum(axis=1).tolist(), strict=True))

    def scores(self, players: Collection[Player]) -> list[float]:
        """Each gameweek's best eleven, with its captain doubled."""
        rules = self.snapshot.rules
        return [lineup_points(best_lineup(rules, players, week), week) for week in self.weeks]

    def starters_points(self, players: Collection[Player]) -> Counter[str]:
        """By position, and for the armband."""
        found: Counter[str] = Counter()
        for week in self.weeks:
            lineup = best_lineup(self.snapshot.rules, players, week)
            for player_id in lineup.starters:
                found.update({self.snapshot.players[player_id].position: week[player_id]})
            found.update({"Captain": week.get(lineup.captain_id or 0, 0)})
        return found

    def upgrades(self, squad: Squad) -> Iterator[Upgrade]:
        """Single transfers that the bank allows, best first. No player is in two of them."""
        used: set[Player] = set()
        for upgrade in sorted(self._transfers(squad), key=lambda u: (-u.gain, u.bought.id)):
            if upgrade.gain > 0 and used.isdisjoint({upgrade.sold, upgrade.bought}):
                used |= {upgrade.sold, upgrade.bought}
                yield upgrade

    def _transfers(self, squad: Squad) -> Iterator[Upgrade]:
        rules, everyone = self.snapshot.rules, self.snapshot.players
        owned = [everyone[player_id] for player_id in squad.purchase_tenths]
        before = self.scores(owned)
        for sold_id, tenths in selling_prices(rules, everyone, squad).items():
            kept = [player for player in owned if player.id != sold_id]
            # A club can be over the limit after a real transfer, and any move must then mend it.
            if not club_violations(rules, kept):
                sold = everyone[sold_id]
                for bought in self._replacements(sold, kept, tenths + squad.bank_tenths):
                    yield best_timed(sold, bought, before, self.scores([*kept, bought]))

    def _replacements(self, sold: Player, kept: list[Player], tenths: int) -> list[Player]:
        clubs, kept_ids = Counter(p.club_id for p in kept), {p.id for p in kept}
        open_to = (
            player
            for player in self.snapshot.players.values()
            if player.position is sold.position
            and player.price_tenths <= tenths
            and self.totals[player.id] > self.totals[sold.id]
            and clubs[player.club_id] < self.snapshot.rules.club_limit
            and player.id not in kept_ids
            and player.status is not Status.GONE
        )
        return nlargest(TRIED_PER_PLACE, open_to, key=lambda player: self.totals[player.id])
