"""FPL's own price predictor, read for the nights that are still to come."""

from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum

from fpldata.game import Player, Record
from fpldata.snapshot import Snapshot

DUE_PERCENT = 100
CLOSE_PERCENT = 90


class PriceVerdict(StrEnum):
    RISE_DUE = "rise due"
    FALL_DUE = "fall due"
    MAY_RISE = "may rise"
    MAY_FALL = "may fall"
    NOT_TONIGHT = "not tonight"
    LOCKED = "locked"

    @property
    def direction(self) -> int:
        """1 if he may rise tonight or is due to, -1 likewise for a fall, and otherwise 0."""
        rising = self in (PriceVerdict.RISE_DUE, PriceVerdict.MAY_RISE)
        return rising - (self in (PriceVerdict.FALL_DUE, PriceVerdict.MAY_FALL))


class PriceOutlook(Record, frozen=True, kw_only=True):
    tonight_percent: float = 0  # Negative towards a fall.
    due_at: datetime | None = None  # The first night by which he is expected to get there.
    locked_until: datetime | None = None
    net_transfers: int | None = None  # Only while FPL has no predictor: all that there is to go by.

    @property
    def direction(self) -> int:
        lean = self.net_transfers or self.tonight_percent
        return (lean > 0) - (lean < 0)

    @property
    def pressure(self) -> float:
        """How near a change is, to rank by. All who are due count alike."""
        capped = min(abs(self.tonight_percent), DUE_PERCENT)
        return 0 if self.locked_until else abs(self.net_transfers or capped)

    @property
    def change_tonight_tenths(self) -> int:
        due = abs(self.tonight_percent) >= DUE_PERCENT and not self.locked_until
        return self.direction if due else 0

    @property
    def verdict(self) -> PriceVerdict:
        if self.locked_until:
            return PriceVerdict.LOCKED
        if self.change_tonight_tenths:
            return PriceVerdict.RISE_DUE if self.direction > 0 else PriceVerdict.FALL_DUE
        if abs(self.tonight_percent) >= CLOSE_PERCENT:
            return PriceVerdict.MAY_RISE if self.direction > 0 else PriceVerdict.MAY_FALL
        return PriceVerdict.NOT_TONIGHT


def has_predictor(snapshot: Snapshot) -> bool:
    """FPL sends its fields as zeros until it switches the predictor on."""
    return any(
        player.price_progress_percent or any(night.percent for night in player.price_projections)
        for player in snapshot.players.values()
    )


def next_change_at(snapshot: Snapshot, now: datetime) -> datetime | None:
    return next((time for time in snapshot.season.price_change_times if time > now), None)


def has_missed_a_change(snapshot: Snapshot, now: datetime) -> bool:
    """Whether prices have changed since FPL made these projections."""
    return any(time <= now for time in snapshot.season.price_change_times)


def price_outlook(snapshot: Snapshot, player: Player, now: datetime) -> PriceOutlook:
    times = dict(enumerate(snapshot.season.price_change_times))
    projected = {times.get(p.nights_ahead): p.percent for p in player.price_projections}
    nights = {time: percent for time, percent in projected.items() if time and time > now}
    tonight, unlocked_at = min(nights, default=now), player.price_locked_until or now
    due = (t for t, percent in nights.items() if abs(percent) >= DUE_PERCENT and t >= unlocked_at)
    return PriceOutlook(
        tonight_percent=nights.get(tonight, player.price_progress_percent or 0),
        due_at=min(due, default=None),
        locked_until=unlocked_at if unlocked_at > tonight else None,
        net_transfers=None if snapshot.derived(has_predictor) else player.net_transfers,
    )


def rank_price_outlooks(
    snapshot: Snapshot, players: Iterable[Player], now: datetime
) -> dict[int, PriceOutlook]:
    """By player id: the nearest to a change first and, among those who are due, the most owned."""
    outlooks = [(player, price_outlook(snapshot, player, now)) for player in players]
    outlooks.sort(key=lambda pair: (-pair[1].pressure, -pair[0].ownership_percent))
    return {player.id: outlook for player, outlook in outlooks}
