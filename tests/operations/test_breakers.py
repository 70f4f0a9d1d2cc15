import asyncio
import socket
import threading

import pytest
import redis
from django.db import OperationalError, connection
from psycopg_pool import PoolTimeout

from chat.runs import leases
from fplchat import health
from fplchat.local.locks import wait_until
from fpldata.connections import db_sync_to_async
from fpldata.outages import SYNC_REDIS_OPTIONS, breakers

RAISE_DISK_FULL = "DO $$ BEGIN RAISE disk_full; END $$"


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


def test_after_one_redis_timeout_the_next_command_does_not_wait():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        options = SYNC_REDIS_OPTIONS | {"socket_timeout": 0.05}
        with redis.Redis(*silent.getsockname(), **options) as client:
            with pytest.raises(redis.TimeoutError):
                client.get("a")
            with pytest.raises(redis.ConnectionError, match="not answering"):
                client.get("a")


def test_the_probe_needs_room_on_the_databases_disk(db):
    connection.cursor().execute("SET LOCAL temp_file_limit = 0")
    with pytest.raises(OperationalError, match="temp_file_limit"):
        health.write_temporary_file()


async def test_a_full_disk_is_a_503_until_there_is_room(api, monkeypatch, caplog):
    monkeypatch.setattr(health, "WATCH_EVERY_SECONDS", 0.01)
    watching = asyncio.create_task(health.watch_servers())
    try:
        with monkeypatch.context() as full:
            full.setattr(health, "SPILL_TO_DISK", RAISE_DISK_FULL)
            assert await asyncio.to_thread(wait_until, lambda: breakers.disk_full, 30)
            assert (await api.get("/ready")).json() == {"status": "disk full"}
            refused = await api.post("/api/chat", json={"question": "/table"})
            assert (refused.status_code, "disk is full" in refused.text) == (503, True)
        assert await asyncio.to_thread(wait_until, lambda: not breakers.disk_full, 30)
        assert (await api.post("/api/chat", json={"question": "/table"})).status_code == 200
    finally:
        watching.cancel()
    assert caplog.text.count("'cause': 'disk full'") == 1


async def test_an_answer_that_the_disk_cannot_hold_ends_at_once_and_says_why(api, monkeypatch):
    attempts = []

    def write_to_full_disk(run, fields):
        attempts.append(fields.get("status"))
        connection.cursor().execute(RAISE_DISK_FULL)

    monkeypatch.setattr(leases, "finish", write_to_full_disk)
    reply = (await api.post("/api/chat", json={"question": "/table"})).json()
    assert (reply["status"], "disk is full" in reply["notice"]) == ("interrupted", True)
    assert attempts.count("done") == 1
