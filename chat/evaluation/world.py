"""The loaded data, with the players and the squad that the tasks ask about."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from fpldata.game import Chip, Player, Status
from fpldata.managers.squad import Team
from fpldata.names import fold
from fpldata.rules.lineups import best_lineup
from fpldata.rules.squads import Rule
from fpldata.rules.transfers import Squad, transfer_violations
from fpldata.snapshot import Snapshot

BANK_TENTHS = 13
FREE_TRANSFERS = 2
# What the squad's first players have gained since they were bought.
RISES_TENTHS = (3, -2)


@dataclass(frozen=True)
class World:
    snapshot: Snapshot
    now: datetime

    @property
    def gameweek(self) -> int:
        return self.snapshot.next_gameweek_id(self.now)

    @property
    def has_deadline(self) -> bool:
        return self.gameweek in self.snapshot.gameweeks

    @property
    def has_started(self) -> bool:
        return self.snapshot.current_gameweek(self.now) is not None

    @property
    def season(self) -> str:
        """The one that FPL's totals are of."""
        return "this season" if self.has_started else "last season"

    @cached_property
    def listed(self) -> list[Player]:
        """Everyone who can be bought, the most owned first."""
        players = (p for p in self.snapshot.players.values() if p.status != Status.GONE)
        return sorted(players, key=lambda player: (-player.ownership_percent, player.id))

    @cached_property
    def distinct(self) -> list[Player]:
        """Those of them who share their name with nobody, so that a question has one answer."""
        bearers = Counter(fold(player.name) for player in self.snapshot.players.values())
        return [player for player in self.listed if bearers[fold(player.name)] == 1]

    @cached_property
    def owned(self) -> list[Player]:
        """A legal squad of popular players, with as many as it may have from its first club."""
        rules, fit = self.snapshot.rules, [p for p in self.distinct if p.status == Status.AVAILABLE]
        # The most popular, and every other one after, are left to be bought.
        pool = fit[5::2] + fit[6::2]
        squad: list[Player] = []
        for player in sorted(pool, key=lambda player: player.club_id != fit[0].club_id):
            places = rules.positions[player.position].in_squad
            has_place = sum(p.position == player.position for p in squad) < places
            if has_place and sum(p.club_id == player.club_id for p in squad) < rules.club_limit:
                squad.append(player)
        return squad

    @cached_property
    def team(self) -> Team:
        """Made up, so that its money and chips are known whatever we make of FPL's pages."""
        rises = dict(enumerate(RISES_TENTHS if self.has_started else ()))
        squad = Squad(
            gameweek=self.gameweek,
            purchase_tenths={
                p.id: p.price_tenths - rises.get(n, 0) for n, p in enumerate(self.owned)
            },
            bank_tenths=BANK_TENTHS,
            banked_transfers=FREE_TRANSFERS if self.has_started else 0,
            chips_played={self.gameweek - 1: Chip.BENCH_BOOST} if self.has_started else {},
            first_week=not self.has_started,
        )
        lineup = best_lineup(self.snapshot.rules, self.owned, {p.id: p.points for p in self.owned})
        return Team(squad=squad, lineup=lineup, name="Trial Run", picks_gameweek=self.gameweek - 1)

    def swaps(self, *breaking: Rule) -> Iterator[tuple[Player, Player]]:
        """Transfers that break exactly these rules, no player in two of them."""
        used = {player.id for player in self.owned}
        for sold in self.owned:
            others = (p for p in self.distinct if p.position == sold.position and p.id not in used)
            if bought := next((p for p in others if self.broken([(sold, p)]) == {*breaking}), None):
                used.add(bought.id)
                yield sold, bought

    def broken(self, moves: Iterable[tuple[Player, Player]]) -> set[Rule]:
        sold, bought = zip(*((out.id, into.id) for out, into in moves), strict=True)
        rules, players = self.snapshot.rules, self.snapshot.players
        return {b.rule for b in transfer_violations(rules, players, self.team.squad, sold, bought)}


def leaders(players: Iterable[Player], measure: Callable[[Player], float]) -> list[Player]:
    """The best, and whoever is level with him."""
    ranked = sorted(players, key=measure, reverse=True)
    return [player for player in ranked if measure(player) == measure(ranked[0])]
