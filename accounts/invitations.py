"""Who may sign up. Opening an invitation puts it in the session; only signing up uses it."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from accounts.models import Invitation
from accounts.tokens import digest_of

SESSION_KEY = "invitation"


def create_invitation(lifetime: timedelta) -> str:
    """The path of its link, which cannot be had again."""
    code = secrets.token_hex(16)
    Invitation.objects.create(digest=digest_of(code), expires_at=timezone.now() + lifetime)
    return reverse("join", args=[code])


def list_open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def hold_invitation(request: HttpRequest, code: str) -> None:
    if invitation := list_open_invitations().filter(digest=digest_of(code)).first():
        request.session[SESSION_KEY] = invitation.digest


def may_sign_up(request: HttpRequest) -> bool:
    return settings.SIGNUP == "open" or (settings.SIGNUP == "invite" and _held(request).exists())


def use_invitation(request: HttpRequest) -> bool:
    """Whether the sign-up may stand. Of two browsers with one invitation, only one deletes it."""
    deleted, _ = _held(request).delete()
    return bool(deleted) or settings.SIGNUP == "open"


def _held(request: HttpRequest) -> QuerySet[Invitation]:
    return list_open_invitations().filter(digest=request.session.get(SESSION_KEY, ""))
