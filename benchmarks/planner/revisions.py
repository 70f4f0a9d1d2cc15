"""How far a player's forecast for a match moves from one deadline to the next.

It prints the table that `fpldata/planner/sensitivity.py` draws from.
"""

import argparse
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from fpldata.forecast.model import shipped_model
from fpldata.forecast.training import TrainingWeek, read_weeks

MIN_POINTS = 3.0  # A match. A plan turns on players who are worth picking.
SLICES = 20
LEADS = 4


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.planner.revisions", description=__doc__
    )
    parser.add_argument("seasons", metavar="SEASON_FOLDER", type=Path, nargs="+")
    print_revisions(read_weeks(parser.parse_args().seasons))


def print_revisions(weeks: Iterable[TrainingWeek]) -> None:
    ratios = np.array(list(find_revisions(weeks)))
    for lead in range(LEADS):
        own = np.sort(ratios[ratios[:, 0] == lead, 1])
        means = [each.mean() / own.mean() for each in np.array_split(own, SLICES)]
        print(f"Lead {lead}: {len(own)} matches, mean {own.mean():.3f}, deviation {own.std():.3f}")
        print(", ".join(f"{mean:.2f}" for mean in means))


def find_revisions(weeks: Iterable[TrainingWeek]) -> Iterator[tuple[int, float]]:
    """Each match's gameweeks ahead at the later deadline, and its new forecast over its old."""
    for (year, before), (next_year, after) in pairwise(map(forecast_matches, weeks)):
        for match, (_, old) in before.items():
            if year == next_year and old >= MIN_POINTS and match in after:
                yield after[match][0], after[match][1] / old


def forecast_matches(week: TrainingWeek) -> tuple[int, dict[tuple[int, int], tuple[int, float]]]:
    about, points = week.features.about, shipped_model().predict(week.features).expect()["points"]
    matches = zip(about["player_id"].tolist(), about["fixture_id"].tolist(), strict=True)
    figures = zip(about["ahead"].tolist(), points.tolist(), strict=True)
    return week.start_year, dict(zip(matches, figures, strict=True))


if __name__ == "__main__":
    main()
