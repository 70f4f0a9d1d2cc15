"""A moment in the past as people type it: "tues", "3 days", "yesterday", "gw12", "5 dec"."""

import re
from calendar import day_name, month_name
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta

from chat.tools.context import ToolContext
from chat.tools.fixture_format import gameweek_numbered
from chat.tools.registry import ToolError
from chat.tools.resolve import quoted

FILLER = re.compile(r"\b(?:since|the|last|past|ago|on|of|this|morning|night|evening)\b|[?,]")
UNIT_HOURS = {"hours": 1, "hrs": 1, "days": 24, "weeks": 168, "wks": 168}
FURTHEST_BACK = timedelta(days=366)
DAYS_AGO = {"today": 0, "yesterday": 1, "yday": 1}


def moment_meant(ctx: ToolContext, text: str | None) -> datetime:
    """By default, the last deadline; before the season, a week ago."""
    typed = (text or "").lower().replace("last night", "yday").replace("this morning", "today")
    try:
        moment = read_moment(ctx, " ".join(FILLER.sub(" ", typed).split()))
    except (ValueError, OverflowError):
        examples = "tuesday, yesterday, 3 days, GW12 or 5 Dec"
        raise ToolError(f"{quoted(text or '')} is not a time. Try {examples}.") from None
    if not ctx.now - FURTHEST_BACK <= moment <= ctx.now:
        raise ToolError(f"{quoted(text or '')} is not within the past year.")
    return moment


def is_a_moment(ctx: ToolContext, text: str) -> bool:
    try:
        moment_meant(ctx, text)
    except ToolError:
        return False
    return True


def read_moment(ctx: ToolContext, typed: str) -> datetime:
    if typed in ("", "deadline", "gw", "gameweek"):
        week = ctx.snapshot.current_gameweek(ctx.now)
        return week.deadline if week else ctx.now - timedelta(weeks=1)
    if found := re.fullmatch(r"(?:gw|gameweek) ?(\d+)(?: deadline)?", typed):
        return gameweek_numbered(ctx.snapshot, int(found[1])).deadline
    if (found := re.fullmatch(r"(\d*|an? ) ?([a-z]+)", typed)) and (
        unit := next((unit for unit in UNIT_HOURS if unit.startswith(found[2])), None)
    ):
        count = int(found[1]) if found[1].isdecimal() else 1
        return ctx.now - timedelta(hours=count * UNIT_HOURS[unit])
    if re.match(r"\d{4}-", typed):
        moment = datetime.fromisoformat(typed.upper())
        return moment.replace(tzinfo=moment.tzinfo or ctx.time_zone)
    today = ctx.now.astimezone(ctx.time_zone).date()
    return datetime.combine(read_day(today, typed), time.min, ctx.time_zone)


def read_day(today: date, typed: str) -> date:
    if typed in DAYS_AGO:
        return today - timedelta(days=DAYS_AGO[typed])
    if number := re.search(r"(\d+)(?:st|nd|rd|th)?", typed):
        month = place_of(typed.replace(number[0], "").strip(), month_name)
        day = date(today.year, month, int(number[1]))
        return day if day <= today else day.replace(year=today.year - 1)
    # On a Tuesday, "since Tuesday" is a week ago.
    return today - timedelta(days=(today.weekday() - place_of(typed, day_name)) % 7 or 7)


def place_of(typed: str, names: Iterable[str]) -> int:
    """Any abbreviation of three letters or more, "weds" included."""
    stem = typed.removesuffix("s")
    return [len(stem) > 2 and name.lower().startswith(stem) for name in names].index(True)
