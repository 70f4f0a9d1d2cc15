"""Reading one of each of FPL's pages with the real readers, to see that they still parse."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import TypeVar

from fpldata.api.bootstrap import PLAYER, Bootstrap
from fpldata.api.client import TIMEOUT_SECONDS, download
from fpldata.api.core_data import BOOTSTRAP, fetch_core_data
from fpldata.api.errors import FplError, FplMissing
from fpldata.api.leagues import OVERALL_LEAGUE_ID, StandingsPage, standings_path
from fpldata.api.live import live_path, read_live
from fpldata.api.managers import (
    Entry,
    EntryHistory,
    Picks,
    Transfer,
    entry_path,
    history_path,
    picks_path,
    transfers_path,
)
from fpldata.api.pacing import Lane
from fpldata.api.payloads import decode
from fpldata.api.set_pieces import SET_PIECE_NOTES, read_set_piece_notes
from fpldata.api.summaries import read_summary, summary_path
from fpldata.game import Season
from fpldata.snapshot import Snapshot

Page = TypeVar("Page")


@dataclass
class FplProbe:
    """It stores nothing, and makes at most ten requests."""

    bodies: dict[str, bytes] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    failures: dict[str, FplError] = field(default_factory=dict)

    def read_all(self, now: datetime, entry_id: int | None) -> Season:
        """Raises FplError if one of the two pages that every refresh needs cannot be read."""
        season = fetch_core_data(self._get).season
        current = Snapshot(season).current_gameweek(now)
        gameweek = current.id if current else 0
        player = max(season.players, key=lambda player: player.price_tenths)
        self._read(summary_path(player.id), lambda body: read_summary(body, season, player.id))
        self._read(SET_PIECE_NOTES, read_set_piece_notes)
        if gameweek:
            self._read(live_path(gameweek), read_live)
        leader_id = next(self._list_leaders(), None)
        self._read_manager(entry_id or leader_id or 1, gameweek)
        return season

    def list_absent_fields(self) -> list[str]:
        """Of players. The readers default what FPL drops or renames, which would go unnoticed."""
        rows = decode(self.bodies[BOOTSTRAP], Bootstrap).elements
        return sorted(set(PLAYER.values()).difference(*rows))

    def _list_leaders(self) -> Iterator[int | None]:
        if page := self._decode(standings_path(OVERALL_LEAGUE_ID, False, 1), StandingsPage):
            yield from (member.entry_id for member in page.ranked.results)

    def _read_manager(self, entry_id: int, gameweek: int) -> None:
        if entry := self._decode(entry_path(entry_id), Entry):
            self._decode(history_path(entry_id), EntryHistory)
            self._decode(transfers_path(entry_id), list[Transfer])
            if gameweek >= entry.first_gameweek:
                self._decode(picks_path(entry_id, gameweek), Picks)

    def _decode(self, path: str, shape: type[Page]) -> Page | None:
        return self._read(path, partial(decode, shape=shape))

    def _read(self, path: str, parse: Callable[[bytes], Page]) -> Page | None:
        try:
            if (body := self._get(path)) is not None:
                return parse(body)
        except FplError as error:
            self.failures[path] = error
        return None

    def _get(self, path: str) -> bytes | None:
        with suppress(FplMissing):
            give_up_at = time.monotonic() + TIMEOUT_SECONDS
            self.bodies[path] = download(path, Lane.REFRESH, give_up_at).body
            return self.bodies[path]
        self.missing.append(path)
        return None
