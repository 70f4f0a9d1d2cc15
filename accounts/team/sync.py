"""Keeping linked teams' public squads in Postgres, so that a question need not wait for FPL."""

import asyncio
from contextlib import suppress
from datetime import datetime
from functools import partial

from django.db.models import Exists, OuterRef
from django.utils import timezone
from msgspec.structs import replace

from accounts.limits import throttle
from accounts.models import Correction, LinkedEntry, User
from accounts.models.team import as_json
from accounts.team.state import TeamState
from fpldata.api.errors import FplError
from fpldata.api.pacing import Lane
from fpldata.connections import db_sync_to_async
from fpldata.managers.client import TIMEOUT_SECONDS, ManagerClient
from fpldata.managers.squad import Team, fetch_team
from fpldata.snapshot import Snapshot

TEAMS_A_ROUND = 100


def client_for_user(user: User, snapshot: Snapshot, now: datetime) -> ManagerClient:
    """Each request that it sends to FPL counts against the user, and may raise RateLimited."""
    charge = partial(throttle, user, "requests to FPL")
    return ManagerClient(snapshot, now, f"user {user.pk}", charge)


async def fetch_public_team(team_state: TeamState) -> Team | None:
    """The linked team as FPL last published it. If FPL fails, what we stored stands in."""
    known, stored = team_state.linked, team_state.stored
    if known is None or team_state.is_current:
        return stored
    reader = client_for_user(team_state.user, team_state.snapshot, team_state.now)
    if stored is None:
        return await refresh_entry(known, reader)
    with suppress(FplError, TimeoutError):
        async with asyncio.timeout(TIMEOUT_SECONDS):
            return await refresh_entry(known, reader)
    return replace(stored, stale_since=known.fetched_at)


async def refresh_entry(known: LinkedEntry, reader: ManagerClient) -> Team:
    team = await fetch_team(reader, known.entry_id)
    await store_entry(known, team)
    return team


async def store_entry(known: LinkedEntry, team: Team) -> None:
    if team.stale_since is None:
        await db_sync_to_async(LinkedEntry.objects.filter(pk=known.pk).update)(
            name=team.name,
            gameweek=team.squad.gameweek,
            record=as_json(team),
            fetched_at=timezone.now(),
        )


async def sync_stale_entries(snapshot: Snapshot, now: datetime) -> None:
    """Fetch some of the squads that a deadline has left behind. If FPL fails, we stop asking."""
    reader = ManagerClient(snapshot, now, "catching up", lane=Lane.BACKGROUND)
    teams = await db_sync_to_async(claim_teams_behind)(snapshot, now)

    async def attempt(known: LinkedEntry) -> None:
        with suppress(FplError):
            await refresh_entry(known, reader)

    await asyncio.gather(*map(attempt, teams))


def has_linked_user(start_year: int) -> bool:
    return Correction.objects.active().filter(team__season=start_year).exists()


def claim_teams_behind(snapshot: Snapshot, now: datetime) -> list[LinkedEntry]:
    """Those tried longest ago come first, so a team that always fails holds up no other."""
    wanted = Correction.objects.active().filter(team=OuterRef("pk"))
    behind = LinkedEntry.objects.filter(
        Exists(wanted),
        season=snapshot.season.start_year,
        gameweek__lt=snapshot.next_gameweek_id(now),
    )
    teams = list(behind.order_by("tried_at")[:TEAMS_A_ROUND])
    LinkedEntry.objects.filter(pk__in=[team.pk for team in teams]).update(tried_at=timezone.now())
    return teams
