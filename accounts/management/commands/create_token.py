from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.core.validators import validate_email

from accounts.models import User
from accounts.models.token import TOKEN_NAME_LENGTH
from accounts.tokens import issue_token


class Command(BaseCommand):
    help = "Print a new API token, creating the account if there is none."
    requires_system_checks = ["settings"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--name", default="Command line", help="Shown on the account page.")

    def handle(self, *args: Any, email: str, name: str, **options: Any) -> None:
        email = email.strip().lower()
        try:
            validate_email(email)
        except ValidationError:
            raise CommandError(f"{email!r} is not an email address.") from None
        if not 0 < len(name) <= TOKEN_NAME_LENGTH:
            raise CommandError(f"A token's name has 1 to {TOKEN_NAME_LENGTH} characters.")
        user = User.objects.filter(email=email).first()
        if user is None:
            user = User.objects.create_user(email)
            self.stdout.write(f"Created an account for {email}, with no password.")
        if not user.is_active:
            raise CommandError(f"The account of {email} is deactivated.")
        self.stdout.write(issue_token(user, name))
