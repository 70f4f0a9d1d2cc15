"""Whether a sign-in still holds, for connections that outlast the request that opened them."""

import asyncio
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import Context
from functools import lru_cache
from typing import Any

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import Error as DatabaseError
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from accounts.models import User
from fpldata.connections import db_sync_to_async

CHECK_SECONDS = 1.0


def signed_in(session_keys: Collection[str]) -> dict[str, User]:
    """The users of those sessions that no sign-out, new password or deactivation has ended."""
    rows = Session.objects.filter(pk__in=session_keys, expire_date__gt=timezone.now())
    sessions = {key: decoded(data) for key, data in rows.values_list("pk", "session_data")}
    user_ids = [session.get(SESSION_KEY) for session in sessions.values()]
    users = {str(user.pk): user for user in User.objects.filter(pk__in=user_ids, is_active=True)}
    return {
        key: user
        for key, session in sessions.items()
        if (user := users.get(session.get(SESSION_KEY, "")))
        and constant_time_compare(session.get(HASH_SESSION_KEY, ""), user.get_session_auth_hash())
    }


@lru_cache(maxsize=1024)
def decoded(session_data: str) -> dict[str, Any]:
    """The watchdog reads the same sessions every second."""
    return SessionStore().decode(session_data)


class Watchdog:
    """Checks all the sessions that a process is streaming to, in two queries a second."""

    def __init__(self) -> None:
        self._watched: dict[Callable[[], object], str] = {}
        self._patrol: asyncio.Task[None] | None = None

    @contextmanager
    def watching(self, session_key: str, on_end: Callable[[], object]) -> Iterator[None]:
        self._watched[on_end] = session_key
        if self._patrol is None:
            self._patrol = asyncio.create_task(self._keep_checking(), context=Context())
        try:
            yield
        finally:
            del self._watched[on_end]
            if not self._watched and self._patrol:
                self._patrol.cancel()
                self._patrol = None

    async def _keep_checking(self) -> None:
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            # While Postgres is down nobody can sign out either.
            with suppress(DatabaseError):
                await self._check()

    async def _check(self) -> None:
        keys = set(self._watched.values())
        ended = keys - (await db_sync_to_async(signed_in)(keys)).keys()
        for on_end in [on_end for on_end, key in self._watched.items() if key in ended]:
            on_end()


watchdog = Watchdog()
