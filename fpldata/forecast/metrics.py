"""How a forecast did, beside FPL's own."""

from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from fpldata.game import Record
from fpldata.snapshot import grouped, season_name

TOP_PICKS = 10


class ForecastOutcome(NamedTuple):
    ours: float
    fpl: float


class Grade(Record, frozen=True, kw_only=True):
    start_year: int
    gameweek: int
    players: int
    error: ForecastOutcome  # Root mean square, in points.
    top_picks: ForecastOutcome  # The mean score of the players whom each forecast put highest.


class Overall(Record, frozen=True, kw_only=True):
    season: str
    grades: list[Grade]  # The latest first.
    closer: int  # The gameweeks in which our error was the smaller.
    error: ForecastOutcome
    top_picks: ForecastOutcome


def grade(
    start_year: int,
    gameweek: int,
    forecasts: Mapping[int, ForecastOutcome],
    scores: Mapping[int, float],
) -> Grade | None:
    """Both are by player id. None if no player has both a forecast and a score."""
    ids = sorted(forecasts.keys() & scores.keys())
    if not ids:
        return None

    def error(side: int) -> float:
        return round(sqrt(fmean((forecasts[i][side] - scores[i]) ** 2 for i in ids)), 4)

    def top_picks(side: int) -> float:
        picks = sorted(ids, key=lambda i: -forecasts[i][side])[:TOP_PICKS]
        return round(fmean(scores[i] for i in picks), 2)

    return Grade(
        start_year=start_year,
        gameweek=gameweek,
        players=len(ids),
        error=ForecastOutcome(error(0), error(1)),
        top_picks=ForecastOutcome(top_picks(0), top_picks(1)),
    )


def by_season(grades: Sequence[Grade]) -> list[Overall]:
    """The latest first."""
    seasons = grouped(grades, lambda week: week.start_year)
    return [overall(seasons[year]) for year in sorted(seasons, reverse=True)]


def overall(grades: Sequence[Grade]) -> Overall:
    players = [week.players for week in grades]
    return Overall(
        season=season_name(grades[0].start_year),
        grades=sorted(grades, key=lambda week: -week.gameweek),
        closer=sum(week.error.ours < week.error.fpl for week in grades),
        error=ForecastOutcome(
            *(sqrt(fmean([g.error[side] ** 2 for g in grades], players)) for side in (0, 1))
        ),
        top_picks=ForecastOutcome(*(fmean(g.top_picks[side] for g in grades) for side in (0, 1))),
    )
