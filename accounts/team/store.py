"""Recording what a user tells us. Nothing is deleted, so every step can be taken back."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID, uuid4

from django.db import transaction
from django.utils import timezone

from accounts.models import Correction, KnownTeam, User
from accounts.models.team import as_json
from accounts.team.corrections import Bank, CorrectionData, FreeTransfers, Link
from accounts.team.sync import client_for_user, store
from fpldata.api.errors import FplError
from fpldata.api.managers import Entry
from fpldata.connections import db_sync_to_async
from fpldata.managers.squad import fetch_entry, fetch_team
from fpldata.snapshot import Snapshot


class CorrectionStore:
    """Writes for one turn. A retry of the turn overwrites its rows, and so takes effect once."""

    def __init__(
        self, user: User, snapshot: Snapshot, now: datetime, turn_id: UUID | None = None
    ) -> None:
        self.user, self.snapshot, self.now = user, snapshot, now
        self.turn_id = turn_id or uuid4()
        self.season = snapshot.season.start_year

    async def link(self, entry_id: int) -> tuple[Entry, Correction]:
        """Raises FplError, in words for the user, if there is no such team or FPL cannot say."""
        reader = client_for_user(self.user, self.snapshot, self.now)
        try:
            team = await fetch_team(reader, entry_id)
        except FplError:
            team = None  # Its name is enough to link it by. The squad can follow.
        entry = await fetch_entry(reader, entry_id)
        known, _ = await db_sync_to_async(KnownTeam.objects.get_or_create)(
            season=self.season, entry_id=entry_id, defaults={"name": entry.name}
        )
        if team:
            await store(known, team)
        [correction] = await self.record(known, [Link(entry.name)])
        return entry, correction

    async def unlink(self) -> Correction:
        [correction] = await self.record(None, [Link(None)])
        return correction

    async def record(
        self, team: KnownTeam | None, said: Sequence[CorrectionData]
    ) -> list[Correction]:
        return await db_sync_to_async(self._record)(team, said)

    @transaction.atomic
    def _record(self, team: KnownTeam | None, said: Sequence[CorrectionData]) -> list[Correction]:
        corrections = [
            Correction.objects.update_or_create(
                user=self.user,
                turn_id=self.turn_id,
                subject=statement.subject,
                defaults={
                    "season": self.season,
                    "gameweek": self.snapshot.next_gameweek_id(self.now),
                    "team": team,
                    "record": as_json(statement),
                    "said_at": timezone.now(),
                    "undone_in": None,
                },
            )[0]
            for statement in said
        ]
        # A balance given along with a transfer is the one after it, whichever is recorded first.
        balances = [Bank.__name__, FreeTransfers.__name__]
        turn = Correction.objects.owned_by(self.user).filter(turn_id=self.turn_id)
        turn.filter(subject__in=balances).update(said_at=timezone.now())
        return corrections

    async def undo(self, ids: Sequence[int] = ()) -> list[Correction]:
        """Those with these ids, or else the latest turn's since the last deadline."""
        return await db_sync_to_async(self._undo)(ids)

    def _undo(self, ids: Sequence[int]) -> list[Correction]:
        own = Correction.objects.owned_by(self.user).filter(season=self.season)
        # Only these are reported, so that Redo brings back no more than this turn took.
        undone = own.filter(undone_in=self.turn_id)
        if ids:
            own.active().filter(pk__in=ids).update(undone_in=self.turn_id)
            return list(undone.filter(pk__in=ids))
        recent = own.active().filter(gameweek=self.snapshot.next_gameweek_id(self.now))
        if not undone.exists() and (latest := recent.last()):
            recent.filter(turn_id=latest.turn_id).update(undone_in=self.turn_id)
        return list(undone)

    async def redo(self, ids: Sequence[int]) -> list[Correction]:
        return await db_sync_to_async(self._redo)(ids)

    def _redo(self, ids: Sequence[int]) -> list[Correction]:
        chosen = Correction.objects.owned_by(self.user).filter(season=self.season, pk__in=ids)
        restored = list(chosen.exclude(undone_in=None))
        chosen.update(undone_in=None)
        return restored or list(chosen)  # A retry finds them restored already.
