"""A moment in the past: "tues", "two days ago", "GW12", "fri 21 aug" or "21/8"."""

import re
from datetime import datetime, time, timedelta

from dateutil import parser
from dateutil.relativedelta import relativedelta

from fpldata.parsing.cursor import Cursor, ParseError
from fpldata.parsing.gameweeks import GAMEWEEK
from fpldata.parsing.numbers import COUNT, parse_number
from fpldata.snapshot import Snapshot

WEEKDAY = r"(?:(?:mon|tues?|wed(?:s|nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b)"
MONTH = (
    r"(?:(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\b)"
)
DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = (
    rf"(?:{DAY}[ -]?(?:of )?{MONTH}|{MONTH} (?:the )?{DAY})(?:,? \d{{4}})?"
    r"|\d\d?[/.-]\d\d?(?:[/.-]\d{2,4})?|\d\d?(?:st|nd|rd|th)"
)
CLOCK = r"\d\d?(?::\d\d)? ?[ap]m|\d\d?:\d\d"
UNIT_HOURS = {"h": 1, "d": 24, "w": 168, "f": 336, "m": 720}
MOMENT = (
    r"(?P<iso>\d{4}-\d\d-\d\d(?:[t ][\d:.]{5,15}(?:z|[+-][\d:]{4,5})?)?)"
    rf"|(?P<week>{GAMEWEEK})(?: deadline)?|(?P<deadline>(?:last |this )?(?:deadline|gw|gameweek))"
    rf"|(?:last |past |this )?(?:(?P<count>{COUNT}) ?)?(?P<unit>h(?:(?:ou)?rs?)?|d(?:ays?)?"
    rf"|w(?:(?:ee)?ks?)?|fortnight|months?)(?<!\b[hdw])(?: ago| back)?"
    rf"|(?:last |this )?(?:(?P<today>today|morning|tonight)|(?P<yesterday>y(?:ester)?day|night)"
    rf"|(?P<date>(?:{WEEKDAY},? )?(?:the )?(?:{DATE}))|(?P<weekday>{WEEKDAY}|weekend))"
    rf"(?: morning| afternoon| evening| night)?(?: (?:at )?(?P<clock>{CLOCK}))?"
)
FURTHEST_BACK = timedelta(days=366)


def take_moment(cursor: Cursor, *, bare: bool = True) -> str | None:
    """As typed, for `parse_moment`. Unless `bare`, only after "since" or "in the"."""
    found = cursor.take(rf"(?:since (?:the )?|(?:in|over) the (?=last|past))(?P<it>{MOMENT})")
    found = found or (cursor.take(rf"(?P<it>{MOMENT})") if bare else None)
    return cursor.as_typed(found, "it") if found else None


def parse_moment(text: str, snapshot: Snapshot, now: datetime) -> datetime:
    """In the time zone of `now`. With no text, the last deadline, or a week ago before any."""
    cursor = Cursor(text or "deadline")
    cursor.take("since")
    try:
        if not (found := cursor.take(MOMENT)):
            raise ValueError(text)
        cursor.finish()
        moment = moment_of(found, snapshot, now)
    except (ParseError, ValueError, OverflowError, KeyError):
        examples = "tuesday, yesterday, 3 days, GW12 or 5 Dec"
        raise ParseError(f"“{text}” is not a time, as {examples} would be.") from None
    if not now - FURTHEST_BACK <= moment <= now:
        raise ParseError(f"“{text}” is not within the past year.")
    return moment


def moment_of(found: re.Match[str], snapshot: Snapshot, now: datetime) -> datetime:
    if found["iso"]:
        moment = datetime.fromisoformat(found["iso"].upper())
        return moment.replace(tzinfo=moment.tzinfo or now.tzinfo)
    if found["week"]:
        return snapshot.gameweeks[parse_number(re.sub(GAMEWEEK, r"\1", found["week"]))].deadline
    if found["deadline"]:
        week = snapshot.current_gameweek(now)
        return week.deadline if week else now - timedelta(weeks=1)
    if unit := found["unit"]:
        return now - timedelta(hours=parse_number(found["count"] or "1") * UNIT_HOURS[unit[0]])
    day = datetime.combine(now, time.min, now.tzinfo) - timedelta(days=bool(found["yesterday"]))
    if weekday := found["weekday"]:  # On a Tuesday, "Tuesday" is a week ago.
        day = parser.parse(weekday.replace("weekend", "sat")[:3], default=day - timedelta(weeks=1))
    elif found["date"]:
        date = re.sub(rf"{WEEKDAY},?|the ", "", found["date"]).replace(".", "/").strip()
        day = parser.parse(date, default=day, dayfirst=True)
        if day > now and not re.search(r"\d{4}|/.*/", date):
            day -= relativedelta(months=1 if re.fullmatch(DAY, date) else 12)
    return parser.parse(found["clock"], default=day) if found["clock"] else day
