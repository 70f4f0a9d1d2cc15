from argparse import ArgumentParser
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.http.request import split_domain_port

from accounts.invitations import create_invitation, list_open_invitations
from accounts.qr_codes import draw_link

MAX_DAYS = 90


class Command(BaseCommand):
    help = "Print a link, and its QR code, with which one person can sign up."
    requires_system_checks = ["settings"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--days", type=float, default=7, help="Until it ends. Default: 7.")
        parser.add_argument("--cancel", action="store_true", help="End every unused invitation.")

    def handle(self, *, days: float, cancel: bool, **_: Any) -> None:
        if cancel:
            count, _by_model = list_open_invitations().delete()
            self.stdout.write(f"Invitations cancelled: {count}.")
            return
        if settings.SIGNUP == "closed":
            raise CommandError(
                "Sign-up is closed. Set FPLCHAT_SIGNUP=invite, and restart the site."
            )
        if not 0 < days <= MAX_DAYS:
            raise CommandError(f"--days must be over 0, and at most {MAX_DAYS}.")
        if split_domain_port(urlsplit(settings.SITE_URL).netloc)[0] in settings.LOOPBACK_HOSTS:
            self.stdout.write("Only this machine can open it. For others, first run `up --lan`.")
        self.stdout.write(f"This lets one person sign up, within {days:g} day{'s' * (days != 1)}.")
        self.stdout.write(draw_link(settings.SITE_URL + create_invitation(timedelta(days=days))))
