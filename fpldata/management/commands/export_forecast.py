from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from fpldata.clock import game_now
from fpldata.forecast.expected import Forecast
from fpldata.forecast.export import COLUMNS, forecast_rows, write_csv
from fpldata.store import load_snapshot


class Command(BaseCommand):
    help = "Write every player's expected points in the coming gameweeks as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        snapshot = load_snapshot()
        if snapshot is None:
            raise CommandError("There is no FPL data yet. Run `fplchat refresh_fpl` first.")
        forecast = Forecast(snapshot, game_now())
        weeks = forecast.gameweeks
        if not weeks and snapshot.next_gameweek(forecast.now):
            raise CommandError("There is no forecast yet. Run `fplchat refresh_fpl` first.")
        try:
            write_csv(file, COLUMNS, forecast_rows(forecast))
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        what = f"GW{weeks[0]} to GW{weeks[-1]}" if weeks else "no rows, as the season is over,"
        self.stdout.write(f"Wrote {what} to {file}")
