"""What a manager stands to lose by waiting: chips that expire, and prices that move tonight."""

from collections.abc import Collection, Iterator
from datetime import datetime

from fpldata.game import ChipWindow, Rules
from fpldata.rules.chips import unused_windows
from fpldata.rules.transfers import Squad
from fpldata.snapshot import Snapshot
from fpldata.stats.prices import PriceVerdict, price_outlook

CHIP_WARNING_GAMEWEEKS = 4


def find_expiring_chips(rules: Rules, squad: Squad) -> list[ChipWindow]:
    windows = unused_windows(rules, squad.chips_played, squad.gameweek)
    return [w for w in windows if w.last_gameweek < squad.gameweek + CHIP_WARNING_GAMEWEEKS]


def find_price_risks(
    snapshot: Snapshot, now: datetime, squad: Squad, target_ids: Collection[int]
) -> Iterator[tuple[int, PriceVerdict]]:
    """By player id: a rise in someone who is to be bought, or a fall in someone who is owned."""
    for player_id in (*target_ids, *squad.purchase_tenths):
        verdict = price_outlook(snapshot, snapshot.players[player_id], now).verdict
        if verdict.direction == (1 if player_id in target_ids else -1):
            yield player_id, verdict
