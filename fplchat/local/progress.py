"""What `up` tells its user while the site comes up."""

import socket
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPConnection, HTTPException

from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.utils import timezone

from fpldata.models import Refresh
from fpldata.store import latest_refresh


def is_serving(listener: socket.socket) -> bool:
    host, port = listener.getsockname()[:2]
    client = HTTPConnection(host, port, timeout=0.25)
    try:
        client.request("GET", "/health", headers={"Host": "localhost"})
        return client.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        client.close()


class FirstRefresh:
    """Reports each step of this start's refreshes, until one succeeds."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self.say = say
        self.since = timezone.now()
        self.finished = False
        self._last_said = ""

    def report(self) -> None:
        if self.finished:
            return
        with suppress(DatabaseError):
            refresh = latest_refresh()
            if refresh and refresh.started_at >= self.since:
                self._describe(refresh)
            elif refresh and refresh.status == Refresh.Status.DONE:
                self.finished = True
        close_old_connections()

    def _describe(self, refresh: Refresh) -> None:
        if refresh.status == Refresh.Status.FAILED:
            words = f"{refresh.error} Trying again shortly. `make demo` needs no network."
        elif refresh.status == Refresh.Status.DONE:
            words, self.finished = " ".join(["up to date.", *refresh.gaps]), True
        else:
            words = refresh.progress
        if words and words != self._last_said:
            self._last_said = words
            self.say(f"FPL data: {words}")
