"""The daily budgets. Money is set aside before a model call, and the change returned after."""

from dataclasses import dataclass
from datetime import date

from django.conf import settings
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
    if not take(user, day, microdollars, settings.USER_DAILY_DOLLARS):
        raise OverBudget("Your")
    if not take(None, day, microdollars, settings.SITE_DAILY_DOLLARS):
        DailySpend.objects.filter(user=user, day=day).add(-microdollars, calls=-1)
        raise OverBudget("This site's")
    return Reservation(user, day, microdollars)


def take(user: User | None, day: date, microdollars: int, limit_dollars: float) -> bool:
    ceiling = round(limit_dollars * MICRODOLLARS) - microdollars
    with_room = DailySpend.objects.filter(user=user, day=day, microdollars__lte=ceiling)
    if with_room.add(microdollars, calls=1):
        return True
    DailySpend.objects.bulk_create([DailySpend(user=user, day=day)], ignore_conflicts=True)
    return bool(with_room.add(microdollars, calls=1))


def settle(reservation: Reservation, spent_microdollars: int) -> None:
    for user in (reservation.user, None):
        spend = DailySpend.objects.filter(user=user, day=reservation.day)
        spend.add(spent_microdollars - reservation.microdollars)


def dollars_spent_today(user: User) -> float:
    spend = DailySpend.objects.filter(user=user, day=timezone.now().date()).first()
    return spend.microdollars / MICRODOLLARS if spend else 0.0
