import gc
import socket
from argparse import SUPPRESS, ArgumentParser
from typing import Any

import structlog
from django.core.management import BaseCommand

from fplchat.listener import add_address_arguments, address_of, allow_many_sockets, listen

log = structlog.get_logger(__name__)


class Command(BaseCommand):
    help = "Run one web process. On SIGTERM it lets the answers under way finish."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)
        parser.add_argument("--fd", type=int, help=SUPPRESS)

    def handle(self, *, host: str, port: int, fd: int | None, **_: Any) -> None:
        listener = listen(host, port) if fd is None else socket.socket(fileno=fd)
        allow_many_sockets()

        from fplchat.web import WebServer  # noqa: I001 (the reactor must be installed first)
        from chat.runs.runner import drain
        from fplchat.asgi import application

        # What is loaded by now lives for ever. Scanning it again would pause every stream.
        gc.collect()
        gc.freeze()
        gc.set_threshold(2000)  # Raised for the imports, it would now let garbage pile up.
        log.info("serving", address=address_of(listener))
        WebServer(application, listener, drain).run()
        log.info("stopped")
