"""A real Postgres and Redis for every test, and no other host.

Processes that a test starts inherit an environment aimed at the same test database and Redis.
"""

import os
import sys
from urllib.parse import quote

import psycopg
import pytest
from asgiref.sync import sync_to_async
from django.conf import settings
from django.db import connection, connections, transaction
from redis import Redis

from fplchat.local.embedded import EmbeddedServers
from fpldata.outages import Breakers, breakers

LOOPBACK = {None, "", "localhost", "127.0.0.1", "::1"}
# Marks a Redis database as the tests' own, so that the next run may empty it.
OWNER_KEY = "fplchat-tests"


class NetworkIsOff(RuntimeError):
    pass


def refuse_other_hosts(event, arguments):
    if event in {"socket.getaddrinfo", "socket.gethostbyname"}:
        host = arguments[0]
    elif event in {"socket.connect", "socket.sendto"} and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if (host.decode() if isinstance(host, bytes) else host) not in LOOPBACK:
        raise NetworkIsOff(f"Tests may reach only this machine, not {host!r}.")


def pytest_configure():
    sys.addaudithook(refuse_other_hosts)


@pytest.fixture(scope="session", autouse=True)
def servers(django_db_modify_db_settings_parallel_suffix):
    database = connection.settings_dict
    name = database["TEST"]["NAME"] or f"test_{database['NAME']}"
    address, _, query = settings.DATABASE_URL.partition("?")
    os.environ.update(
        DJANGO_SETTINGS_MODULE="fplchat.settings",
        DATABASE_URL=f"{address.rpartition('/')[0]}/{quote(name)}?{query}".rstrip("?"),
        REDIS_URL=settings.REDIS_URL,
    )
    with EmbeddedServers.from_settings() as embedded:
        if settings.EMBEDDED_POSTGRES:
            skip_disk_flushes()
        yield embedded


def skip_disk_flushes():
    """The embedded Postgres is thrown away after the tests, so it need not survive a crash."""
    with psycopg.connect(settings.DATABASE_URL, autocommit=True) as server:
        server.execute("ALTER SYSTEM SET fsync = off")
        server.execute("SELECT pg_reload_conf()")


@pytest.fixture(scope="session")
def django_db_modify_db_settings(servers):
    """pytest-django waits for this before it creates the test database."""


@pytest.fixture(scope="session")
def own_redis(servers):
    with Redis.from_url(settings.REDIS_URL) as client:
        if client.dbsize() and not client.exists(OWNER_KEY):
            number = client.get_connection_kwargs()["db"]
            pytest.exit(
                f"Redis database {number} holds data that is not the tests'. "
                "Unset REDIS_URL to test against a throwaway server."
            )
        yield client


@pytest.fixture(autouse=True)
def empty_redis(own_redis):
    own_redis.pipeline().flushdb().set(OWNER_KEY, 1).execute()
    yield
    own_redis.set(OWNER_KEY, 1)


@pytest.fixture(scope="session")
async def django_db_setup(django_db_setup):
    """Async ORM calls leave a connection on asgiref's thread, which would block the drop."""
    yield
    await sync_to_async(connections.close_all)()


@pytest.fixture
def transactional_db(django_db_setup, django_db_blocker):
    """pytest-django's, with a cheaper clean-up.

    Its own truncates every table and then makes the permissions again, which takes longer than
    most tests do. This deletes the few rows that a test has written.
    """
    with django_db_blocker.unblock():
        yield
        names = connection.introspection.django_table_names(only_existing=True, include_views=False)
        tables = [name for name in names if name not in {"auth_permission", "django_content_type"}]
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(f"LOCK {', '.join(tables)} IN EXCLUSIVE MODE")
            cursor.execute("".join(f"DELETE FROM {table};" for table in tables))
        connection.close()


@pytest.fixture(autouse=True)
def closed_breakers():
    """A timeout that one test causes must not fail the next."""
    vars(breakers).update(vars(Breakers()))
