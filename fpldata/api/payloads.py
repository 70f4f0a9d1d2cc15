"""Reading FPL's JSON, which changes without notice: we require little and skip the unknown."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from fpldata.api.errors import FplError, FplUnreadable
from fpldata.game import Record

Payload = TypeVar("Payload")
R = TypeVar("R", bound=Record)
Row = dict[str, Any]
# Gives the page at a path, or None if FPL has no such page.
Get = Callable[[str], bytes | None]

NUL = re.compile(rb"(\\\\)|\\u0000")
# The strings would be read as numbers that JSON cannot store.
NO_VALUE = (None, "NaN", "Infinity", "-Infinity")

# In every such table our name is on the left and FPL's on the right.
STATS = {
    "points": "total_points",
    "minutes": "minutes",
    "starts": "starts",
    "goals": "goals_scored",
    "assists": "assists",
    "clean_sheets": "clean_sheets",
    "goals_conceded": "goals_conceded",
    "own_goals": "own_goals",
    "penalties_saved": "penalties_saved",
    "penalties_missed": "penalties_missed",
    "yellow_cards": "yellow_cards",
    "red_cards": "red_cards",
    "saves": "saves",
    "bonus": "bonus",
    "bps": "bps",
    "defensive_actions": "defensive_contribution",
    "xg": "expected_goals",
    "xa": "expected_assists",
    "xgc": "expected_goals_conceded",
    "influence": "influence",
    "creativity": "creativity",
    "threat": "threat",
}


def decode(body: bytes, shape: type[Payload]) -> Payload:
    body = body.replace(b'"-0.0"', b'"0.0"')  # A slight fall, rounded, would be shown so.
    try:
        # Postgres stores no NUL character.
        return msgspec.json.decode(
            NUL.sub(rb"\1", body) if b"u0000" in body else body, type=shape, strict=False
        )
    except msgspec.DecodeError as error:
        raise unreadable(error) from error


def unreadable(cause: object) -> FplError:
    return FplUnreadable(f"FPL sent data that we cannot read: {cause}.")


def record(kind: type[R], row: Row, names: Mapping[str, str], **known: Any) -> R:
    """One of FPL's rows as one of our records.

    A value that is absent, null or unreadable takes our default, and is an error only if there
    is none.
    """
    given = {ours: row.get(theirs) for ours, theirs in names.items()} | known
    values = {name: value for name, value in given.items() if value not in NO_VALUE}
    with suppress(msgspec.ValidationError):
        return msgspec.convert(values, kind, strict=False)
    try:
        return msgspec.convert(_readable(kind, values), kind, strict=False)
    except msgspec.ValidationError as error:
        raise unreadable(f"{kind.__name__}: {error}") from error


def _readable(kind: type[Record], values: Row) -> Row:
    readable = {}
    for field in msgspec.structs.fields(kind):
        with suppress(KeyError, TypeError, ValueError, OverflowError):
            value = values[field.name]
            if field.type in (int, int | None):
                value = round(float(value))
            readable[field.name] = msgspec.convert(value, field.type, strict=False)
    return readable
