"""The season's deadlines as an iCalendar feed (RFC 5545). It holds nothing of any user's."""

from datetime import timedelta

from django.conf import settings

from fpldata.snapshot import Snapshot

ALARM_BEFORE = timedelta(hours=2)
REFRESH_EVERY = timedelta(hours=6)


def write_calendar(snapshot: Snapshot) -> bytes:
    from icalendar import Alarm, Calendar, Event

    calendar, name = Calendar(), "FPL deadlines" + (" (demo)" if settings.DEMO else "")
    calendar.add("prodid", "-//FPL Chat//Deadlines//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", name)
    calendar.add("refresh-interval", REFRESH_EVERY, parameters={"VALUE": "DURATION"})
    for week in snapshot.gameweeks.values():
        event, alarm, summary = Event(), Alarm(), f"FPL GW{week.id} deadline"
        # The id stays when a deadline moves, so that a calendar moves its event.
        event.add("uid", f"deadline-{snapshot.season.start_year}-{week.id}@fplchat")
        event.add("dtstamp", snapshot.season.fetched_at)
        event.add("dtstart", week.deadline)
        event.add("summary", summary)
        event.add("transp", "TRANSPARENT")
        event.add("url", f"{settings.SITE_URL}/")
        alarm.add("action", "DISPLAY")
        alarm.add("description", summary)
        alarm.add("trigger", -ALARM_BEFORE)
        event.add_component(alarm)
        calendar.add_component(event)
    return bytes(calendar.to_ical())
