from functools import cache
from zoneinfo import available_timezones

from accounts.models import User


@cache
def time_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def follow_browser(user: User, time_zone: str) -> None:
    """Take the browser's time zone, unless the user has chosen one."""
    if time_zone != user.time_zone and not user.time_zone_chosen and time_zone in time_zones():
        user.time_zone = time_zone
        user.save(update_fields=["time_zone"])
