from allauth.account.models import EmailAddress
from django.conf import settings


def is_mail_printed() -> bool:
    """With no mail server, messages go to the terminal of whoever runs the site."""
    return settings.EMAIL_BACKEND.endswith("console.EmailBackend")


def verifies_addresses() -> bool:
    return settings.ACCOUNT_EMAIL_VERIFICATION == "mandatory"


def is_verified(email: str) -> bool:
    return bool(EmailAddress.objects.filter(email=email, verified=True).exists())
