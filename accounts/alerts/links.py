"""The addresses in an alert. Those that silence alerts are signed, and need no sign-in.

They are spelt out, as reversing a URL would load the whole web stack into the worker.
"""

from typing import Literal

from django.core import signing

from accounts.models import Alert

Purpose = Literal["mute", "unsubscribe"]


def open_path(alert: Alert) -> str:
    return f"/alerts/{alert.pk}/"


def signed_path(purpose: Purpose, user_id: int) -> str:
    return f"/alerts/{purpose}/{signing.Signer(salt=purpose).sign(str(user_id))}/"


def read_signed_user_id(purpose: Purpose, signed: str) -> int:
    """Raises BadSignature."""
    return int(signing.Signer(salt=purpose).unsign(signed))
