"""Whether a sign-in still holds, for connections that outlast the request that opened them."""

import asyncio
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import Context

from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import Error as DatabaseError
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import User
from fpldata.connections import db_sync_to_async

CHECK_SECONDS = 1.0


def signed_in(session_keys: Collection[str]) -> dict[str, User]:
    """The users of those sessions that Django would accept on a request."""
    users = {}
    for key in session_keys:
        request = HttpRequest()
        request.session = SessionStore(key)
        if isinstance(user := get_user(request), User):
            users[key] = user
    return users


def recheck(session_keys: set[str], accepted: dict[str, User]) -> dict[str, User]:
    """As `signed_in`, which costs two queries a session, but only where something has changed."""
    live = Session.objects.filter(pk__in=session_keys, expire_date__gt=timezone.now())
    users = User.objects.filter(pk__in=[user.pk for user in accepted.values()], is_active=True)
    passwords = dict(users.values_list("pk", "password"))
    unchanged = {
        key: user
        for key in live.values_list("pk", flat=True)
        if (user := accepted.get(key)) and passwords.get(user.pk) == user.password
    }
    return unchanged | signed_in(session_keys - unchanged.keys())


class Watchdog:
    """Checks all the sessions that a process is streaming to, in two queries a second."""

    def __init__(self) -> None:
        self._watched: dict[Callable[[], object], str] = {}
        self._accepted: dict[str, User] = {}
        self._task: asyncio.Task[None] | None = None

    @contextmanager
    def watching(self, session_key: str, on_end: Callable[[], object]) -> Iterator[None]:
        self._watched[on_end] = session_key
        if self._task is None:
            self._task = asyncio.create_task(self._keep_checking(), context=Context())
        try:
            yield
        finally:
            del self._watched[on_end]
            if not self._watched and self._task:
                self._task.cancel()
                self._task = None

    async def _keep_checking(self) -> None:
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            # While Postgres is down nobody can sign out either.
            with suppress(DatabaseError):
                await self._check()

    async def _check(self) -> None:
        keys = set(self._watched.values())
        self._accepted = await db_sync_to_async(recheck)(keys, self._accepted)
        ended = keys - self._accepted.keys()
        for on_end in [on_end for on_end, key in self._watched.items() if key in ended]:
            on_end()


watchdog = Watchdog()
