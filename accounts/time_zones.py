from functools import cache
from zoneinfo import available_timezones

from accounts.models import User


@cache
def time_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def choose_time_zone(user: User, chosen: str, in_browser: str) -> None:
    """With none chosen the browser's holds at once, or the default until the browser tells it."""
    followed = in_browser if in_browser in time_zones() else User().time_zone
    user.time_zone, user.time_zone_chosen = chosen or followed, bool(chosen)
    user.save(update_fields=["time_zone", "time_zone_chosen"])


def follow_browser(user: User, time_zone: str) -> None:
    """Take the browser's time zone, unless the user has chosen one."""
    if time_zone != user.time_zone and not user.time_zone_chosen and time_zone in time_zones():
        user.time_zone = time_zone
        user.save(update_fields=["time_zone"])
