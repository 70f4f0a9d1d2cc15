"""The two pages that a season cannot do without: `bootstrap-static/` and `fixtures/`."""

from collections.abc import Iterable
from datetime import timedelta
from operator import attrgetter
from typing import NamedTuple, TypeVar

from django.utils import timezone

from fpldata.api.bootstrap import Bootstrap
from fpldata.api.errors import FplMissing
from fpldata.api.payloads import Get, Row, decode, record, unreadable
from fpldata.game import Club, Fixture, Gameweek, Player, Position, Season

BOOTSTRAP = "bootstrap-static/"
FIXTURES = "fixtures/"

SCHEDULED_FIXTURE = {
    "id": "id",
    "gameweek": "event",
    "kickoff": "kickoff_time",
    "home_id": "team_h",
    "away_id": "team_a",
}
FIXTURE = SCHEDULED_FIXTURE | {
    "home_goals": "team_h_score",
    "away_goals": "team_a_score",
    "home_difficulty": "team_h_difficulty",
    "away_difficulty": "team_a_difficulty",
    "minutes": "minutes",
    "started": "started",
    "confirmed": "finished",
}
# Wide enough for any gameweek, and far too narrow for another season's.
KICKOFF_WINDOW = timedelta(days=180)

Numbered = TypeVar("Numbered", Club, Fixture, Gameweek, Player)
# Whether a player was on the home side, by player and fixture id.
Sides = dict[tuple[int, int], bool]


class CoreData(NamedTuple):
    season: Season  # With no history yet.
    sides: Sides


def fetch_core_data(get: Get) -> CoreData:
    bootstrap = decode(_required(get, BOOTSTRAP), Bootstrap)
    fixtures = decode(_required(get, FIXTURES), list[Row])
    try:
        overview = CoreData(_season(bootstrap, fixtures), _sides(fixtures))
        _check(overview.season)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise unreadable(repr(error)) from error
    return overview


def _required(get: Get, path: str) -> bytes:
    if (body := get(path)) is None:
        raise FplMissing(f"FPL has no {path} page, which we cannot do without.")
    return body


def _season(bootstrap: Bootstrap, fixtures: list[Row]) -> Season:
    gameweeks = _by_id(bootstrap.gameweeks(), "gameweeks")
    return Season(
        version=0,
        start_year=gameweeks[0].deadline.year,
        fetched_at=timezone.now(),
        rules=bootstrap.rules(),
        clubs=_by_id(bootstrap.clubs(), "clubs"),
        players=_by_id(bootstrap.players(), "players"),
        gameweeks=gameweeks,
        fixtures=_by_id(map(_fixture, fixtures), "fixtures"),
        price_change_times=bootstrap.price_change_times(),
        total_managers=bootstrap.total_players or 0,
    )


def _by_id(records: Iterable[Numbered], what: str) -> tuple[Numbered, ...]:
    in_order = tuple(sorted(records, key=attrgetter("id")))
    if not in_order:
        raise unreadable(f"it lists no {what}")
    if len({each.id for each in in_order}) < len(in_order):
        raise unreadable(f"two {what} share an id")
    return in_order


def _fixture(row: Row) -> Fixture:
    over = row.get("finished_provisional") or row.get("finished")
    return record(Fixture, row, FIXTURE, over=over)


def _sides(fixtures: list[Row]) -> Sides:
    return {
        (entry["element"], fixture["id"]): side == "h"
        for fixture in fixtures
        for stat in fixture.get("stats") or ()
        for side in ("h", "a")
        for entry in stat.get(side) or ()
    }


def _check(season: Season) -> None:
    club_ids = {club.id for club in season.clubs}
    named = {player.club_id for player in season.players}
    named.update(club_id for f in season.fixtures for club_id in (f.home_id, f.away_id))
    if not named <= club_ids:
        raise unreadable("it names a club that it does not list")
    if set(season.rules.positions) != set(Position):
        raise unreadable("it has no rules for one of the positions")
    # FPL caches the two pages apart, so at the summer reset they can be of different seasons.
    deadlines = {week.id: week.deadline for week in season.gameweeks}
    for fixture in season.fixtures:
        if fixture.gameweek is None:
            continue
        deadline = deadlines[fixture.gameweek]
        if fixture.kickoff and abs(fixture.kickoff - deadline) > KICKOFF_WINDOW:
            raise unreadable("its fixtures and its gameweeks are of different seasons")
