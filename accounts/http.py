from typing import Any

from django.core.exceptions import BadRequest
from django.forms import Form
from django.http import HttpRequest

from accounts.models import User


class SignedInRequest(HttpRequest):
    """A request that has passed `login_required`."""

    user: User


def cleaned(form: Form) -> dict[str, Any]:
    """The values of a form that our own markup fills in, so that no person can get it wrong."""
    if not form.is_valid():
        raise BadRequest(f"Invalid {', '.join(form.errors)}.")
    return form.cleaned_data
