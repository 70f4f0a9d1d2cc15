"""`event/N/live/`: every player's gameweek in one request, turned into a row for each match."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from fpldata.api.core_data import Sides
from fpldata.api.payloads import STATS, Row, decode, record
from fpldata.game import Fixture, Player, PlayerMatchStats, Season, Stats
from fpldata.snapshot import grouped

OUR_NAMES = {theirs: ours for ours, theirs in STATS.items()}
# These always score, so a match whose points do not mention one had none.
ALWAYS_EXPLAINED = {
    "points",
    "minutes",
    "goals",
    "assists",
    "own_goals",
    "penalties_saved",
    "penalties_missed",
    "yellow_cards",
    "red_cards",
    "bonus",
}


class Award(Struct):
    identifier: str
    points: float = 0
    value: float = 0
    points_modification: float | None = None


class Explanation(Struct):
    fixture: int
    stats: list[Award] = []


class Element(Struct):
    id: int
    stats: Row
    explain: list[Explanation] = []


class LivePayload(Struct):
    elements: list[Element]


class LiveGameweek(NamedTuple):
    """A player's totals for a gameweek, and what scored in each of its fixtures."""

    player_id: int
    totals: Stats
    explained: dict[int, dict[str, int]]


def live_path(gameweek: int) -> str:
    return f"event/{gameweek}/live/"


def read_live(body: bytes) -> list[LiveGameweek]:
    return [
        LiveGameweek(
            element.id,
            record(Stats, element.stats, STATS),
            {part.fixture: _explained(part) for part in element.explain},
        )
        for element in decode(body, LivePayload).elements
    ]


def _explained(part: Explanation) -> dict[str, int]:
    points = sum(award.points + (award.points_modification or 0) for award in part.stats)
    values = {
        OUR_NAMES[a.identifier]: round(a.value) for a in part.stats if a.identifier in OUR_NAMES
    }
    return values | {"points": round(points)}


def with_live(season: Season, weeks: list[LiveGameweek], sides: Sides) -> Season:
    """The season with its matches brought up to these figures."""
    matches = {(match.player_id, match.fixture_id): match for match in season.matches}
    started = {fixture.id: fixture for fixture in season.fixtures if fixture.started}
    weeks_of = grouped(weeks, lambda week: week.player_id)
    for player in season.players:
        own = weeks_of.get(player.id, [])
        former_id = _former_club_id(
            player, [started[f] for w in own for f in w.explained if f in started]
        )
        for week in own:
            rows = [
                matches.get((player.id, f)) or _blank(player, started[f], sides, former_id)
                for f in week.explained
                if f in started
            ]
            rows.sort(key=lambda row: not started[row.fixture_id].over)
            matches.update({(player.id, row.fixture_id): row for row in _updated(rows, week)})
    return replace(season, matches=tuple(matches.values()))


def _former_club_id(player: Player, fixtures: list[Fixture]) -> int | None:
    pairs = [(fixture.home_id, fixture.away_id) for fixture in fixtures]
    clubs = Counter(club_id for pair in pairs if player.club_id not in pair for club_id in pair)
    return max(clubs, key=clubs.__getitem__, default=None)


def _blank(
    player: Player, fixture: Fixture, sides: Sides, former_id: int | None
) -> PlayerMatchStats:
    """The page does not say which side he was on, and he may have changed clubs since."""
    pair = (fixture.home_id, fixture.away_id)
    joined, kickoff = player.joined_club_on, fixture.kickoff
    before_move = former_id in pair and bool(joined and kickoff and kickoff.date() < joined)
    club_id = former_id if before_move or player.club_id not in pair else player.club_id
    return PlayerMatchStats(
        player_id=player.id,
        fixture_id=fixture.id,
        home=sides.get((player.id, fixture.id), club_id == fixture.home_id),
        price_tenths=None if fixture.confirmed else player.price_tenths,
    )


def _updated(rows: list[PlayerMatchStats], week: LiveGameweek) -> list[PlayerMatchStats]:
    totals = asdict(week.totals)
    if len(rows) < 2:
        return [replace(row, **totals) for row in rows]
    *earlier, last = rows
    if all(_agrees(row, week.explained[row.fixture_id]) for row in earlier):
        # We watched the first half of this double, so the second is what is left.
        rest = {n: round(totals[n] - sum(getattr(row, n) for row in earlier), 2) for n in totals}
        return [*earlier, replace(last, **rest, estimated=any(row.estimated for row in earlier))]
    shares = _shared_out(totals, [week.explained[row.fixture_id] for row in rows])
    return [replace(row, **share, estimated=True) for row, share in zip(rows, shares, strict=True)]


def _agrees(row: PlayerMatchStats, explained: Mapping[str, int]) -> bool:
    return all(getattr(row, name) == explained.get(name, 0) for name in ALWAYS_EXPLAINED)


def _shared_out(totals: Row, explained: list[dict[str, int]]) -> list[Row]:
    """Give each match what its points mention, and share the rest by minutes played."""
    shares: list[Row] = [dict.fromkeys(totals, 0) | part for part in explained]
    for name in totals.keys() - ALWAYS_EXPLAINED:
        left: Any = totals[name] - sum(share[name] for share in shares)
        silent = [s for s, part in zip(shares, explained, strict=True) if name not in part]
        minutes = sum(share["minutes"] for share in silent)
        for share in sorted(silent, key=lambda share: -share["minutes"]):
            exact = left * share["minutes"] / minutes if minutes else 0
            share[name] = round(exact, 2) if isinstance(left, float) else round(exact)
            left, minutes = left - share[name], minutes - share["minutes"]
    return shares
