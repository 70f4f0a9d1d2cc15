from argparse import ArgumentParser
from typing import Any

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.urls import reverse

from accounts.models import User
from accounts.qr_codes import draw_link


class Command(BaseCommand):
    help = (
        "Print a link, and its QR code, at which a user chooses a new password. It sends no mail."
    )
    requires_system_checks = ["settings"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, *, email: str, **_: Any) -> None:
        try:
            user = User.objects.get_by_natural_key(email)
        except User.DoesNotExist:
            raise CommandError(f"No account has the address {email!r}.") from None
        if not user.is_active:
            raise CommandError(f"The account of {user.email} is deactivated.")
        key = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
        path = reverse("account_reset_password_from_key", kwargs=key)
        days = settings.PASSWORD_RESET_TIMEOUT // (24 * 3600)
        self.stdout.write(f"Give this only to {user.email}. It works once, within {days} days.")
        self.stdout.write(draw_link(settings.SITE_URL + path))
