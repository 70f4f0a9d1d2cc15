import socket
import time
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from redis import RedisError

from fplchat.listener import add_address_arguments, listen, url_of
from fplchat.local.database import migrate_if_needed, running_servers
from fplchat.local.progress import FirstRefresh, when_serving
from fplchat.local.supervisor import Supervisor
from fpldata.connections import sync_redis

TICK_SECONDS = 0.25


class Command(BaseCommand):
    help = "Start everything: Postgres, Redis, the web process, the workers and the scheduler."
    # The web process runs the rest, which load the whole site.
    requires_system_checks = ["settings"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)
        parser.add_argument(
            "--demo",
            action="store_true",
            help="Use a fictional season (--demo=live: during matches). Any command takes this.",
        )

    def handle(self, *, host: str, port: int, **_: Any) -> None:
        with listen(host, port) as listener:
            self.say(f"Starting FPL Chat. Its files are in {settings.FPLCHAT_HOME}")
            with running_servers() as embedded:
                migrate_if_needed()
                require_redis()
                with Supervisor(embedded, listener, self.say) as supervisor:
                    self.watch(supervisor, listener)
                    self.say("Stopping. Answers under way may finish; Ctrl-C again ends them.")
        self.say("Stopped.")

    def watch(self, supervisor: Supervisor, listener: socket.socket) -> None:
        refresh, serving, announced = FirstRefresh(self.say), when_serving(listener), False
        while not supervisor.stopping:
            supervisor.keep_running()
            if announced:
                refresh.report()
                time.sleep(TICK_SECONDS)
            elif announced := serving.wait(TICK_SECONDS):
                self.announce(listener)
            elif supervisor.web.is_failing():
                raise CommandError("The web process cannot start. Its reason is above.")

    def announce(self, listener: socket.socket) -> None:
        public = f", for {settings.FPLCHAT_URL}" if settings.FPLCHAT_URL else ""
        self.say(f"FPL Chat is at {url_of(listener)}{public} (Ctrl-C stops it)")
        if settings.DEMO:
            self.say("This is the demo: its season, clubs and players are fictional.")
        if not settings.ANTHROPIC_API_KEY:
            self.say("No ANTHROPIC_API_KEY is set: you get cards, but no written answers.")

    def say(self, line: str) -> None:
        # A closed terminal or pipe must not interrupt the shutdown that it causes.
        with suppress(OSError):
            self.stdout.write(line)
            self.stdout.flush()


def require_redis() -> None:
    try:
        sync_redis().ping()
    except RedisError as error:
        raise CommandError(f"Cannot reach Redis. Check REDIS_URL.\n{error}") from error
