import os
import re
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from fpldata.forecast.archive import ArchiveError, season_folders
from fpldata.forecast.backtest import BacktestWeek, walk_forward
from fpldata.forecast.export import Row, write_csv
from fpldata.forecast.metrics import overall
from fpldata.forecast.training import read_weeks


class Command(BaseCommand):
    help = "Forecast each gameweek of a past season from what was known at its deadline."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("history", type=Path, help="a folder of seasons; see docs/forecast.md")
        parser.add_argument("--season", help="such as 2025-26 (default: the latest)")
        parser.add_argument("--from", dest="first", type=int, default=1, metavar="GAMEWEEK")
        parser.add_argument("--out", type=Path, required=True, metavar="FILE")

    def handle(
        self, *args: Any, history: Path, season: str | None, first: int, out: Path, **options: Any
    ) -> None:
        if out.is_dir() or not os.access(out if out.exists() else out.parent, os.W_OK):
            raise CommandError(f"Cannot write {out}. Give a file in a folder that exists.")
        trials = []
        try:
            folders = folders_until(season_folders(history), season)
            self.stdout.write(f"Reading {', '.join(folder.name for folder in folders)}")
            for trial in walk_forward(list(read_weeks(folders)), int(folders[-1].name[:4]), first):
                trials.append(trial)
                self.stdout.write(f"Forecast GW{trial.week.gameweek}")
        except ArchiveError as error:
            raise CommandError(error) from error
        write_csv(out, ("event", "element", "points", "minutes"), rows(trials))
        if grades := [grade for trial in trials if (grade := trial.grade())]:
            ours, fpl = overall(grades).error
            self.stdout.write(f"RMSE {ours:.3f}; FPL's own forecast had {fpl:.3f}")
        self.stdout.write(f"Wrote {out}")


def folders_until(folders: list[Path], season: str | None) -> list[Path]:
    if season is None:
        return folders
    names = [folder.name for folder in folders]
    name = re.sub(r"^(\d{4})\W+(?:20)?(\d\d)\W*$", r"\1-\2", season.strip())
    if name not in names:
        raise ArchiveError(f"There is no season {season}. The folder has {', '.join(names)}.")
    return folders[: names.index(name) + 1]


def rows(trials: list[BacktestWeek]) -> Iterator[Row]:
    for trial in trials:
        minutes = trial.by_player(trial.forecast["minutes"])
        for player_id, points in trial.by_player(trial.forecast["points"]).items():
            yield {
                "event": trial.week.gameweek,
                "element": player_id,
                "points": points,
                "minutes": minutes[player_id],
            }
