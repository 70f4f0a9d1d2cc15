"""The `fplchat` command, which is also `manage.py`: Django's, with its servers seen to."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import version

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line, get_commands

from fplchat.local.children import stop_with_supervisor
from fplchat.local.database import migrate_if_needed, running_servers
from fplchat.local.home import Home, has_external_database
from fplchat.local.metrics import shared_metrics
from fplchat.local.signals import orderly_exit
from fplchat.tuning import pause_garbage_collection
from fpldata.outages import OUTAGE_ERRORS, Outage

# These change the settings, which are read before a command's own arguments.
SETTING_OPTIONS = {
    "--demo": ("FPLCHAT_DEMO", "1"),
    "--demo=live": ("FPLCHAT_DEMO", "live"),
    "--lan": ("FPLCHAT_LAN", "1"),
}
# `serve` and `up` start the servers once they have their port, and `doctor` to see if they start.
WITHOUT_SERVERS = {
    *("backtest", "check", "diffsettings", "doctor", "findstatic", "mcp"),
    *("replay", "sendtestemail", "serve", "train_forecast", "train_intents", "up"),
}
WITHOUT_MIGRATING = {
    *("backup", "dbshell", "makemigrations", "migrate", "restore"),
    *("showmigrations", "sqlmigrate", "squashmigrations"),
}
# On a new, empty site these would overwrite a good file, or seem to have done their work.
FOR_AN_EXISTING_SITE = {
    *("backup", "changepassword", "clearsessions"),
    *("dumpdata", "flush", "reset_password"),
}


def run_command_line() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fplchat.settings")
    arguments = [argument for argument in sys.argv[1:] if argument not in SETTING_OPTIONS]
    os.environ.update(SETTING_OPTIONS[option] for option in sys.argv if option in SETTING_OPTIONS)
    if arguments in (["--version"], ["version"]):
        print(version("fplchat"))
        return
    command = arguments[0] if arguments and not {"-h", "--help"} & {*arguments} else "help"
    stop_with_supervisor()
    try:
        with _prepared_for(command):
            execute_from_command_line(["fplchat", *arguments])
    except (CommandError, ImproperlyConfigured) as error:
        sys.exit(str(error))
    except OUTAGE_ERRORS as error:
        sys.exit(f"{Outage.of(error).message}\n{error}")
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        sys.exit(Outage.DISK_FULL.message)


@contextmanager
def _prepared_for(command: str) -> Iterator[None]:
    if command == "runserver":
        raise CommandError("runserver has no sockets and none of our guards. Use up, or serve.")
    if command in FOR_AN_EXISTING_SITE:
        _require_a_site()
    with ExitStack() as needs:
        if command == "serve":
            pause_garbage_collection()
            needs.enter_context(shared_metrics(Home(settings.FPLCHAT_HOME)))
        django.setup()
        orderly_exit.install()
        if command in get_commands().keys() - WITHOUT_SERVERS:
            needs.enter_context(running_servers())
            if command not in WITHOUT_MIGRATING:
                migrate_if_needed()
        yield


def _require_a_site() -> None:
    """Checked before the settings are loaded, as they would make the home and its secret."""
    home = Home.from_environment()
    if not has_external_database() and home.postgres_major() is None:
        raise CommandError(
            f"There is no site in {home.path}. Set FPLCHAT_HOME or DATABASE_URL as the site has "
            "it. Nothing was changed."
        )
