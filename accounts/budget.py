"""The daily budgets. Money is set aside before a model call, and the change returned after."""

import math
from dataclasses import dataclass
from datetime import date

from django.conf import settings
from django.db import connection
from django.utils import timezone

from accounts.models import DailySpend, User

MICRODOLLARS = 1_000_000


class OverBudget(Exception):
    def __init__(self, whose: str) -> None:
        super().__init__(
            f"{whose} allowance of written answers is used up until midnight UTC. "
            "Cards and commands still work."
        )


@dataclass(frozen=True)
class Reservation:
    user: User
    day: date
    microdollars: int


def reserve(user: User, microdollars: int) -> Reservation:
    # Two statements and no transaction, so that nobody holds the site's row between round trips.
    # A crash between them counts too much, never too little.
    day = timezone.now().date()
    if not try_reserve(user, day, microdollars, settings.USER_DAILY_DOLLARS):
        raise OverBudget("Your")
    if not try_reserve(None, day, microdollars, settings.SITE_DAILY_DOLLARS):
        add(user, day, -microdollars, calls=-1)
        raise OverBudget("This site's")
    return Reservation(user, day, microdollars)


def try_reserve(user: User | None, day: date, microdollars: int, limit_dollars: float) -> bool:
    ceiling = round(limit_dollars * MICRODOLLARS) - microdollars
    if add(user, day, microdollars, calls=1, ceiling=ceiling):
        return True
    DailySpend.objects.bulk_create([DailySpend(user=user, day=day)], ignore_conflicts=True)
    return add(user, day, microdollars, calls=1, ceiling=ceiling)


def settle(reservation: Reservation, spent_microdollars: int) -> None:
    for user in (reservation.user, None):
        add(user, reservation.day, spent_microdollars - reservation.microdollars)


def add(
    user: User | None, day: date, microdollars: int, *, calls: int = 0, ceiling: float = math.inf
) -> bool:
    """False if there is no such row, or it is already above the ceiling."""
    # Plain SQL: building these four updates through the ORM was a seventh of a question's CPU.
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE accounts_dailyspend SET microdollars = microdollars + %s, calls = calls + %s"
            " WHERE day = %s AND (user_id = %s OR user_id IS NULL AND %s) AND microdollars <= %s",
            [microdollars, calls, day, user.pk if user else None, user is None, float(ceiling)],
        )
        return bool(cursor.rowcount)


def dollars_spent_today(user: User) -> float:
    spend = DailySpend.objects.filter(user=user, day=timezone.now().date()).first()
    return spend.microdollars / MICRODOLLARS if spend else 0.0
