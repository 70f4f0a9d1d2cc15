from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from fplchat.backups.restore import restore


class Command(BaseCommand):
    help = "Replace the database with a backup, wholly or not at all. Stop the site first."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace", action="store_true", help="Go ahead although the database has accounts."
        )

    def handle(self, *, file: Path, replace: bool, **_: Any) -> None:
        restore(file, replace_accounts=replace)
        self.stdout.write(f"Restored {file}.")
