"""What `up` tells its user while the site comes up."""

import socket
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException

from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.utils import timezone

from fplchat.listener import get_local_address
from fpldata.models import Refresh
from fpldata.store import latest_refresh


def when_serving(listener: socket.socket) -> threading.Event:
    """Set once the web process has answered. The request waits for it in the listener's queue."""
    serving, address = threading.Event(), get_local_address(listener)

    def ask() -> None:
        while not serving.wait(0.1):
            with suppress(OSError, HTTPException), closing(HTTPConnection(*address)) as client:
                client.request("GET", "/health", headers={"Host": "localhost"})
                client.getresponse()
                serving.set()

    threading.Thread(target=ask, daemon=True).start()
    return serving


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
