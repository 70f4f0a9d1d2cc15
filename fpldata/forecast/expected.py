"""Reading the forecast: a gameweek at a time, with the user's own view of minutes laid over it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from math import prod

from msgspec.structs import replace

from fpldata.game import Position, Projection, Record
from fpldata.snapshot import Snapshot

# Assumed minutes between these two are read as a chance of a start, and otherwise a cameo.
CAMEO_MINUTES = 20
START_MINUTES = 75


class Expectation(Record, frozen=True, kw_only=True):
    """One player's gameweek. A double is summed, and a blank is all zeros."""

    matches: int = 0
    points: float = 0
    appearance_points: float = 0
    attack_points: float = 0
    clean_sheet_points: float = 0
    other_points: float = 0
    minutes: float = 0
    play_chance: float = 0
    haul_chance: float = 0  # Of 10 points or more in a single match.

    @property
    def points_if_playing(self) -> float:
        return self.points / self.play_chance if self.play_chance else 0.0


@dataclass(frozen=True)
class Forecast:
    snapshot: Snapshot
    now: datetime
    # Minutes a match, by player id. They hold for the next gameweek alone.
    overrides: Mapping[int, float] = field(default_factory=dict)

    @cached_property
    def gameweeks(self) -> list[int]:
        """The coming gameweeks that are forecast, in order. Empty when there is no forecast."""
        last = self.snapshot.derived(last_projected_gameweek)
        weeks = self.snapshot.gameweeks.values()
        return [week.id for week in weeks if week.deadline > self.now and week.id <= last]

    def projections(self, player_id: int, gameweek: int) -> list[Projection]:
        found = self.snapshot.derived(by_player_and_gameweek).get((player_id, gameweek), [])
        if found and player_id in self.overrides and [gameweek] == self.gameweeks[:1]:
            minutes = self.overrides[player_id]
            if (
                minutes <= CAMEO_MINUTES
                and self.snapshot.players[player_id].position is Position.GKP
            ):
                minutes = 0  # A goalkeeper who is benched does not come on.
            return [with_minutes(match, minutes) for match in found]
        return found

    def points(self, player_id: int, gameweek: int) -> float:
        return sum((match.points for match in self.projections(player_id, gameweek)), 0.0)

    def total(self, player_id: int, gameweeks: Iterable[int]) -> float:
        return sum((self.points(player_id, gameweek) for gameweek in gameweeks), 0.0)

    def week(self, player_id: int, gameweek: int) -> Expectation:
        matches = self.projections(player_id, gameweek)
        return Expectation(
            matches=len(matches),
            points=sum(match.points for match in matches),
            appearance_points=sum(match.appearance_points for match in matches),
            attack_points=sum(match.attack_points for match in matches),
            clean_sheet_points=sum(match.clean_sheet_points for match in matches),
            other_points=sum(match.other_points for match in matches),
            minutes=sum(match.minutes for match in matches),
            # Whatever keeps a player out of one match of a double tends to keep him out of both.
            play_chance=max((match.play_chance for match in matches), default=0.0),
            haul_chance=1 - prod(1 - match.haul_chance for match in matches),
        )


def by_player_and_gameweek(snapshot: Snapshot) -> dict[tuple[int, int], list[Projection]]:
    found: dict[tuple[int, int], list[Projection]] = {}
    for projection in snapshot.season.projections:
        fixture = snapshot.fixtures.get(projection.fixture_id)
        if fixture and fixture.gameweek:
            found.setdefault((projection.player_id, fixture.gameweek), []).append(projection)
    return found


def last_projected_gameweek(snapshot: Snapshot) -> int:
    return max((gameweek for _, gameweek in snapshot.derived(by_player_and_gameweek)), default=0)


def with_minutes(match: Projection, minutes: float) -> Projection:
    play = min(1.0, minutes / CAMEO_MINUTES)
    sixty = min(1.0, max(0.0, (minutes - CAMEO_MINUTES) / (START_MINUTES - CAMEO_MINUTES)))
    points = sixty * match.points_if_sixty + (play - sixty) * match.points_if_cameo
    appearance = play + sixty
    earned = match.attack_points + match.clean_sheet_points + max(0.0, match.other_points)
    scale = (points - appearance) / earned if earned else 0.0
    attack, clean_sheet = scale * match.attack_points, scale * match.clean_sheet_points
    return replace(
        match,
        points=points,
        appearance_points=appearance,
        attack_points=attack,
        clean_sheet_points=clean_sheet,
        other_points=points - appearance - attack - clean_sheet,
        minutes=minutes,
        play_chance=play,
        sixty_chance=sixty,
        haul_chance=sixty * match.haul_chance_if_sixty,
    )
