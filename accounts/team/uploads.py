"""A user's own projections, which only their forecast ever sees."""

import asyncio
from dataclasses import dataclass
from uuid import UUID

from django.db.models import F
from msgspec.structs import replace

from accounts.limits import throttle
from accounts.models import Correction, User
from accounts.team.assumptions import UploadedProjections
from accounts.team.preferences import save_assumptions
from accounts.team.state import TeamState
from fpldata.connections import db_sync_to_async
from fpldata.errors import GameError
from fpldata.forecast.projection_files import read_projections

DEFAULT_WEIGHT_PERCENT = 50
MAX_REPORTED = 50  # Unmatched rows.
UPLOADS_KEPT = 3  # So that the latest can be undone.


@dataclass(frozen=True)
class Upload:
    saved: Correction
    unmatched_count: int
    unmatched: list[str]  # The first of them.


async def upload_projections(state: TeamState, data: bytes, weight_percent: int) -> Upload:
    """They replace any uploaded before. Raises GameError, saving nothing, if none can be used."""
    await throttle(state.user, "uploads")
    if not (gameweeks := state.forecast.season_gameweeks):
        raise GameError("There is no forecast to blend them with.")
    parsed = await asyncio.to_thread(read_projections, state.snapshot, data, gameweeks)
    said = UploadedProjections(rows=tuple(parsed.rows), weight_percent=weight_percent)
    [saved] = await save_upload(state, said)
    return Upload(saved, len(parsed.unmatched), parsed.unmatched[:MAX_REPORTED])


async def set_upload_weight(
    state: TeamState, weight_percent: int, turn_id: UUID | None = None
) -> list[Correction]:
    said = state.upload and state.upload.statement
    if not isinstance(said, UploadedProjections):
        raise GameError("No projections are uploaded. Upload a CSV file at /projections/.")
    return await save_upload(state, replace(said, weight_percent=weight_percent), turn_id)


async def save_upload(
    state: TeamState, said: UploadedProjections, turn_id: UUID | None = None
) -> list[Correction]:
    saved = await save_assumptions(state, [said], turn_id)
    await db_sync_to_async(delete_old_uploads)(state.user)
    return saved


def delete_old_uploads(user: User) -> None:
    """Each can take hundreds of kilobytes. Those that were undone go first."""
    uploads = Correction.objects.owned_by(user).filter(subject=UploadedProjections.kind())
    newest = uploads.order_by(F("undone_in").asc(nulls_first=True), "-said_at")[:UPLOADS_KEPT]
    uploads.exclude(pk__in=newest.values("pk")).defer("record").delete()
