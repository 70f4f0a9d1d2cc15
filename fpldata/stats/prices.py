"""FPL's own price predictor, read for the nights that are still to come."""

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

    @property
    def direction(self) -> int:
        return (self.tonight_percent > 0) - (self.tonight_percent < 0)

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
    )
