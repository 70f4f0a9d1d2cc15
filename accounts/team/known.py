"""Keeping linked teams' public squads in Postgres, so that a question need not wait for FPL."""

import asyncio
from contextlib import suppress
from datetime import datetime

from django.db.models import Exists, OuterRef
from django.utils import timezone
from msgspec.structs import replace

from accounts.limits import RateLimited, throttle
from accounts.models import Correction, KnownTeam, User
from accounts.models.team import as_json
from accounts.team.notebook import Notebook
from fpldata.api.errors import FplError
from fpldata.connections import in_thread
from fpldata.managers.reader import PATIENCE_SECONDS, Reader
from fpldata.managers.squad import Team, coming_gameweek, fetch_team
from fpldata.snapshot import Snapshot

TEAMS_A_ROUND = 100


def reader_on_behalf_of(user: User, snapshot: Snapshot, now: datetime) -> Reader:
    async def charge() -> None:
        try:
            await throttle(user, "requests to FPL")
        except RateLimited as limit:
            raise FplError(str(limit)) from limit

    return Reader(snapshot, now, f"user {user.pk}", charge)


async def public_team(notebook: Notebook, reader: Reader) -> Team | None:
    """The linked team as FPL last published it. If FPL fails, what we stored stands in."""
    known, stored = notebook.linked, notebook.stored
    if known is None or notebook.is_current:
        return stored
    if stored is None:
        return await renew(known, reader)
    with suppress(FplError, TimeoutError):
        async with asyncio.timeout(PATIENCE_SECONDS):
            return await renew(known, reader)
    return replace(stored, stale_since=known.fetched_at)


async def renew(known: KnownTeam, reader: Reader) -> Team:
    team = await fetch_team(reader, known.entry_id)
    await store(known, team)
    return team


async def store(known: KnownTeam, team: Team) -> None:
    if team.stale_since is None:
        await in_thread(KnownTeam.objects.filter(pk=known.pk).update)(
            name=team.name,
            gameweek=team.squad.gameweek,
            record=as_json(team),
            fetched_at=timezone.now(),
        )


async def catch_up(snapshot: Snapshot, now: datetime) -> None:
    """Fetch some of the squads that a deadline has left behind. If FPL fails, we stop asking."""
    reader = Reader(snapshot, now, "catching up")
    teams = await in_thread(claim_teams_behind)(snapshot, now)

    async def attempt(known: KnownTeam) -> None:
        with suppress(FplError):
            await renew(known, reader)

    await asyncio.gather(*map(attempt, teams))


def claim_teams_behind(snapshot: Snapshot, now: datetime) -> list[KnownTeam]:
    """Those tried longest ago come first, so a team that always fails holds up no other."""
    wanted = Correction.objects.standing().filter(team=OuterRef("pk"))
    behind = KnownTeam.objects.filter(
        Exists(wanted),
        season=snapshot.season.start_year,
        gameweek__lt=coming_gameweek(snapshot, now),
    )
    teams = list(behind.order_by("tried_at")[:TEAMS_A_ROUND])
    KnownTeam.objects.filter(pk__in=[team.pk for team in teams]).update(tried_at=timezone.now())
    return teams
