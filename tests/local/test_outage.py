import asyncio
import threading

from django.db import OperationalError, connection
from psycopg_pool import PoolTimeout

from fpldata.connections import db_sync_to_async


async def test_calls_queued_behind_a_postgres_outage_fail_with_the_first(db):
    all_queued, waited = threading.Event(), []

    def wait_for_postgres():
        waited.append(all_queued.wait())
        with connection.wrap_database_errors:
            raise PoolTimeout

    calls = asyncio.gather(
        *(db_sync_to_async(wait_for_postgres)() for _ in range(100)), return_exceptions=True
    )
    await asyncio.sleep(0)
    all_queued.set()
    assert all(isinstance(outcome, OperationalError) for outcome in await calls)
    assert len(waited) < 20
    assert await db_sync_to_async(lambda: "tried afresh")() == "tried afresh"
