"""The game's clock. Leases, sign-ins, schedules and the data's age keep the real one."""

from datetime import datetime

from django.conf import settings
from django.utils import timezone


def game_now() -> datetime:
    pinned: datetime | None = settings.FPL_NOW
    return pinned or timezone.now()
