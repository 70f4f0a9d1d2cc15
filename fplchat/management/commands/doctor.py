from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.core.validators import validate_email

from fplchat.doctor import Health, examine_site


class Command(BaseCommand):
    help = "Try the servers, FPL, the model, mail and alerts, and say what to mend."
    requires_system_checks = []  # It reports them among its own findings.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--entry", type=int, help="The team to read. Default: the leader's.")
        parser.add_argument("--mail-to", metavar="EMAIL", help="Send a test message there.")

    def handle(self, *, entry: int | None, mail_to: str | None, **_: Any) -> None:
        if mail_to:
            try:
                validate_email(mail_to)
            except ValidationError:
                raise CommandError(f"{mail_to!r} is not an email address.") from None
        failures = 0
        for health, subject, message in examine_site(entry, mail_to):
            self.stdout.write(f"{health:8}{subject}: {' '.join(message.split())}")
            self.stdout.flush()
            failures += health is Health.FAILED
        if failures:
            raise CommandError(f"To mend: {failures}.")
