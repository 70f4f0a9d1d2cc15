"""Commands share the embedded servers: the first in starts them and the last out stops them."""

import fcntl
from pathlib import Path
from typing import Self, TextIO

from django.conf import settings

from fplchat.local.home import Home
from fplchat.local.locks import is_held, lock
from fplchat.local.postgres import EmbeddedPostgres
from fplchat.local.redis import EmbeddedRedis
from fplchat.local.server import Server
from fplchat.local.signals import orderly_exit


class EmbeddedServers:
    def __init__(self, home: Home, *, postgres: bool = True, redis: bool = True) -> None:
        self.servers: list[Server] = []
        if postgres:
            self.servers.append(EmbeddedPostgres(home))
        if redis:
            self.servers.append(EmbeddedRedis(home))
        self._claims: list[TextIO] = []

    @classmethod
    def from_settings(cls) -> Self:
        home = Home(settings.FPLCHAT_HOME)
        return cls(home, postgres=settings.EMBEDDED_POSTGRES, redis=settings.EMBEDDED_REDIS)

    def __enter__(self) -> Self:
        try:
            for server in self.servers:
                self._claims.append(lock(_usage_lock(server), fcntl.LOCK_SH))
                with lock(_control_lock(server)):
                    server.ensure()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with orderly_exit.deferred():
            while self._claims:
                self._claims.pop().close()
            for server in self.servers:
                with lock(_control_lock(server)):
                    if not is_held(_usage_lock(server)):
                        server.stop()

    def revive(self) -> list[str]:
        """Start any server that has died, and return the names of those."""
        revived = []
        for server in self.servers:
            with lock(_control_lock(server)):
                if not server.is_running():
                    server.ensure()
                    revived.append(server.name)
        return revived


def _usage_lock(server: Server) -> Path:
    """Shared by every command that is using a server."""
    return server.pid_file.with_suffix(".users")


def _control_lock(server: Server) -> Path:
    """Held to start or stop a server."""
    return server.pid_file.with_suffix(".turn")
