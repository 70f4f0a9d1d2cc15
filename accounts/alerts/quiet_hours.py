"""The part of each day, in the user's time zone, when nothing may be sent to them."""

import re
from datetime import UTC, datetime, time, timedelta

from accounts.models import Subscriber
from fpldata.parsing.cursor import Cursor, ParseError

DAY = timedelta(days=1)
# What cannot wait until quiet hours end is sent this long before they begin.
LAST_CALL = timedelta(minutes=30)

TIME_OF_DAY = r"(?:\d\d?(?:[:.]?\d\d)? ?(?:[ap]m)?|midnight|noon)"
HOURS = rf"({TIME_OF_DAY}) ?(?:-|to|until|till?|and) ?({TIME_OF_DAY})"

QuietHours = tuple[time, time]  # Equal times mean none.
NO_QUIET_HOURS = (time(), time())


def parse_quiet_hours(text: str) -> QuietHours:
    """From "23:00-07:00", "11pm to 7.30am" or "off"."""
    plain = Cursor(text).plain
    if plain in ("", "off", "none"):
        return NO_QUIET_HOURS
    try:
        if not (found := re.fullmatch(HOURS, plain)):
            raise ValueError(text)
        begins, ends = map(parse_time_of_day, found.groups())
    except ValueError:
        raise ParseError(f"“{text}” is not a span of hours, as 23:00-07:00 would be.") from None
    may_begin_later, may_end_later = (not re.search("^0|m|noon", each) for each in found.groups())
    # "11 to 7" begins in the evening, and "2-5pm" after noon.
    if may_begin_later and (
        ends < begins < time(13)
        or (found[2].endswith("pm") and begins < add_half_day(begins) < ends)
    ):
        return add_half_day(begins), ends
    # "9am to 5" ends in the afternoon.
    if may_end_later and found[1].endswith("am") and ends < begins:
        return begins, add_half_day(ends)
    return begins, ends


def add_half_day(moment: time) -> time:
    return moment.replace(hour=(moment.hour + 12) % 24)


def parse_time_of_day(text: str) -> time:
    digits = re.sub(r"\D", "", text) or {"midnight": "0", "noon": "12"}[text]
    hour, minute = divmod(int(digits), 100) if len(digits) > 2 else (int(digits), 0)
    if text.endswith("m") and hour <= 12:
        hour = hour % 12 + (12 if text.endswith("pm") else 0)
    return time(0 if hour == 24 else hour, minute)


def find_quiet_span(subscriber: Subscriber, moment: datetime) -> tuple[datetime, datetime] | None:
    """The start and end of the quiet hours that this moment is in, if it is."""
    begins, ends, zone = subscriber.quiet_from, subscriber.quiet_until, subscriber.time_zone
    if begins is None or ends is None:
        return None
    local = moment.astimezone(zone)
    first_day = local.date() - (DAY if local.time() < begins else timedelta())
    last_day = first_day + (DAY if ends < begins else timedelta())
    start = datetime.combine(first_day, begins, zone).astimezone(UTC)
    end = datetime.combine(last_day, ends, zone).astimezone(UTC)
    return (start, end) if moment < end else None


def avoid_quiet_hours(subscriber: Subscriber, moment: datetime, event_at: datetime) -> datetime:
    """When to warn of an event: after quiet hours if that leaves time to act, or else before."""
    if (span := find_quiet_span(subscriber, moment)) is None:
        return moment
    start, end = span
    return end if end + LAST_CALL <= event_at else start - LAST_CALL
