from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from fplchat.backups.dump import back_up


class Command(BaseCommand):
    help = "Write the whole database to a file. The site can stay up meanwhile."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        back_up(file)
        self.stdout.write(f"Wrote {file} ({file.stat().st_size:,} bytes).")
