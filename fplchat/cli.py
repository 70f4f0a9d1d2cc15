"""The `fplchat` command, which is also `manage.py`: Django's, with its servers seen to."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import version

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line, get_commands

from fplchat.local.children import STOP_SIGNALS, is_supervised, stop_with_supervisor
from fplchat.local.database import migrate_if_needed, servers
from fplchat.local.home import Home
from fplchat.local.metrics import shared_metrics

# `up` starts the servers itself, once it knows that its port is free.
WITHOUT_SERVERS = {
    *("backtest", "check", "diffsettings", "findstatic"),
    *("sendtestemail", "train_forecast", "up"),
}
WITHOUT_MIGRATING = {
    *("backup", "dbshell", "makemigrations", "migrate", "restore"),
    *("showmigrations", "sqlmigrate", "squashmigrations"),
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fplchat.settings")
    # Our matrices are small, and numpy's idle threads would spin on the web server's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = [argument for argument in sys.argv[1:] if argument != "--demo"]
    if "--demo" in sys.argv:
        os.environ["FPLCHAT_DEMO"] = "1"
    if arguments in (["--version"], ["version"]):
        print(version("fplchat"))
        return
    _exit_in_order_on_signals()
    stop_with_supervisor()
    try:
        with _needs_of(arguments):
            execute_from_command_line(["fplchat", *arguments])
    except (CommandError, ImproperlyConfigured) as error:
        sys.exit(str(error))


@contextmanager
def _needs_of(arguments: list[str]) -> Iterator[None]:
    command = arguments[0] if arguments and not {"-h", "--help"} & {*arguments} else "help"
    with ExitStack() as needs:
        if command == "serve":
            needs.enter_context(shared_metrics(Home(settings.FPLCHAT_HOME)))
        django.setup()
        if command in get_commands().keys() - WITHOUT_SERVERS:
            needs.enter_context(servers())
            if command not in WITHOUT_MIGRATING and not is_supervised():
                migrate_if_needed()
        yield


def _exit_in_order_on_signals() -> None:
    """Python's default for SIGTERM skips every `finally`, and would leave the servers running."""
    for number in STOP_SIGNALS:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
