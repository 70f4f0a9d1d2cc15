import asyncio

from celery import shared_task

from accounts.deletion import purge_expired
from accounts.team.sync import sync_stale_entries
from fpldata.clock import game_now
from fpldata.connections import async_redis
from fpldata.snapshot import Snapshot
from fpldata.store import load_snapshot


@shared_task
def purge_expired_data() -> None:
    purge_expired()


@shared_task
def catch_up_squads() -> None:
    if snapshot := load_snapshot():
        asyncio.run(catch_up_and_close(snapshot))


async def catch_up_and_close(snapshot: Snapshot) -> None:
    async with async_redis():
        await sync_stale_entries(snapshot, game_now())
