"""Forecasts as CSV, under FPL's column names so that they join with its data."""

import csv
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import asdict

from fpldata.forecast.expected import Expectation, Forecast

Row = dict[str, str | float]
FORMULA = re.compile(r"[\t\r\n]|\s*[=+@＝＋－＠-]")
LEADING = ("event", "element", "points", "code", "name", "club", "position", "price")
COLUMNS = (*LEADING, *(name for name in Expectation.__struct_fields__ if name not in LEADING))


def forecast_rows(forecast: Forecast) -> Iterator[Row]:
    """Every player in every coming gameweek: a blank is a row of zeros."""
    snapshot = forecast.snapshot
    for gameweek in forecast.gameweeks:
        for player_id, player in sorted(snapshot.players.items()):
            yield asdict(forecast.week(player_id, gameweek)) | {
                "event": gameweek,
                "element": player_id,
                "code": player.code,
                "name": player.name,
                "club": snapshot.club_of(player).short_name,
                "position": player.position,
                "price": player.price_tenths / 10,
            }


def write_csv(file: Path, names: Iterable[str], rows: Iterable[Row]) -> None:
    with file.open("w", encoding="utf-8", newline="") as out:
        writer = csv.DictWriter(out, list(names))
        writer.writeheader()
        writer.writerows({name: cell(value) for name, value in row.items()} for row in rows)


def cell(value: str | float) -> str | float:
    if not isinstance(value, str):
        return round(value, 4)
    # A spreadsheet would run it as a formula.
    return f"'{value}" if FORMULA.match(value) else value
