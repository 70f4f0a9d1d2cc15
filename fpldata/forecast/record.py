"""Keeping each deadline's forecast, and grading it once the points are final."""

from collections import Counter
from datetime import datetime

import msgspec

from fpldata.forecast.expected import Forecast
from fpldata.forecast.grades import Grade, Pair, grade
from fpldata.models import DeadlineForecast
from fpldata.snapshot import Snapshot


def store_forecast(snapshot: Snapshot, now: datetime) -> None:
    """Only the next gameweek's is written, so a forecast is fixed once its deadline passes."""
    forecast = Forecast(snapshot, now)
    if forecast.gameweeks:
        gameweek = forecast.gameweeks[0]
        DeadlineForecast.objects.update_or_create(
            start_year=snapshot.season.start_year,
            gameweek=gameweek,
            defaults={"made_at": now, "points": paired(forecast, gameweek), "grade": None},
        )
    grade_finished(snapshot)


def paired(forecast: Forecast, gameweek: int) -> dict[int, Pair]:
    return {
        player.id: Pair(
            round(forecast.points(player.id, gameweek), 2), player.fpl_expected_points or 0
        )
        for player in forecast.snapshot.players.values()
        if forecast.projections(player.id, gameweek)
    }


def grade_finished(snapshot: Snapshot) -> None:
    year = snapshot.season.start_year
    for stored in DeadlineForecast.objects.filter(start_year=year, grade__isnull=True):
        scores = final_scores(snapshot, stored.gameweek)
        if found := grade(year, stored.gameweek, read_pairs(stored), scores):
            stored.grade = msgspec.to_builtins(found)
            stored.save(update_fields=["grade"])


def final_scores(snapshot: Snapshot, gameweek: int) -> dict[int, int]:
    """Empty until every match of the gameweek is confirmed and in our history."""
    scores: Counter[int] = Counter()
    for fixture in snapshot.gameweek_fixtures(gameweek):
        matches = snapshot.fixture_matches(fixture.id)
        if not (fixture.confirmed and matches):
            return {}
        scores.update({match.player_id: match.points for match in matches})
    return scores


def read_pairs(stored: DeadlineForecast) -> dict[int, Pair]:
    return {int(player_id): Pair(*pair) for player_id, pair in stored.points.items()}


def stored_points(start_year: int, gameweek: int) -> dict[int, float] | None:
    """What we expected of each player at a deadline. None if we stored nothing then."""
    stored = DeadlineForecast.objects.filter(start_year=start_year, gameweek=gameweek).first()
    return {i: pair.ours for i, pair in read_pairs(stored).items()} if stored else None


def stored_grades() -> list[Grade]:
    """The latest first."""
    graded = DeadlineForecast.objects.filter(grade__isnull=False)
    return msgspec.convert(list(graded.values_list("grade", flat=True)), list[Grade])
