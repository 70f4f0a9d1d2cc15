"""What FPL publishes about a league, in our own words."""

from datetime import datetime

from msgspec import field

from fpldata.game import Record

MAX_NAME_LENGTH = 40


def plain_name(text: str) -> str:
    """A stranger's name for a team, a league or themselves, as one short printable line."""
    printable = "".join(c if c.isprintable() else " " for c in text[: 4 * MAX_NAME_LENGTH])
    return " ".join(printable.split())[:MAX_NAME_LENGTH]


class League(Record, frozen=True, kw_only=True):
    id: int
    raw_name: str = field(name="name")
    league_type: str | None = None
    scoring: str | None = None
    first_gameweek: int = field(name="start_event", default=1)

    @property
    def name(self) -> str:
        return plain_name(self.raw_name)

    @property
    def private(self) -> bool:
        return self.league_type == "x"

    @property
    def head_to_head(self) -> bool:
        return self.scoring == "h"


class Membership(League, frozen=True, kw_only=True):
    """A league as a team's own page lists it."""

    rank: int | None = field(name="entry_rank", default=None)
    size: int | None = field(name="rank_count", default=None)


class Member(Record, frozen=True, kw_only=True):
    """A row of the standings, or a manager who has joined and is not in them yet."""

    # None for the average team that evens out a head-to-head league.
    entry_id: int | None = field(name="entry", default=None)
    raw_team: str | None = field(name="entry_name", default=None)
    raw_manager: str | None = field(name="player_name", default=None)
    first_name: str | None = field(name="player_first_name", default=None)
    last_name: str | None = field(name="player_last_name", default=None)
    rank: int | None = None
    last_rank: int | None = None
    total: int = 0  # In a head-to-head league, match points.
    gameweek_points: int | None = field(name="event_total", default=None)
    won: int = field(name="matches_won", default=0)
    drawn: int = field(name="matches_drawn", default=0)
    lost: int = field(name="matches_lost", default=0)
    points_for: int = 0

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost

    @property
    def team(self) -> str:
        return plain_name(self.raw_team or "")

    @property
    def manager(self) -> str:
        return plain_name(self.raw_manager or f"{self.first_name or ''} {self.last_name or ''}")


class Members(Record, frozen=True, kw_only=True):
    has_next: bool = False
    results: tuple[Member, ...] = ()


class StandingsPage(Record, frozen=True, kw_only=True):
    league: League
    ranked: Members = field(name="standings")
    waiting: Members = field(name="new_entries", default_factory=Members)
    updated_at: datetime | None = field(name="last_updated_data", default=None)


class Pairing(Record, frozen=True, kw_only=True):
    """A head-to-head match. An id of None is the average team, or nobody in a bye."""

    gameweek: int = field(name="event")
    first_id: int | None = field(name="entry_1_entry", default=None)
    second_id: int | None = field(name="entry_2_entry", default=None)
    first_points: int = field(name="entry_1_points", default=0)
    second_points: int = field(name="entry_2_points", default=0)
    first_won: int = field(name="entry_1_win", default=0)
    second_won: int = field(name="entry_2_win", default=0)
    drawn: int = field(name="entry_1_draw", default=0)
    is_knockout: bool = False
    is_bye: bool = False

    @property
    def decided(self) -> bool:
        return bool(self.first_won or self.second_won or self.drawn)


class Pairings(Record, frozen=True, kw_only=True):
    has_next: bool = False
    results: tuple[Pairing, ...] = ()


def standings_path(league_id: int, head_to_head: bool, page: int) -> str:
    kind = "h2h" if head_to_head else "classic"
    return f"leagues-{kind}/{league_id}/standings/?page_standings={page}&page_new_entries={page}"


def pairings_path(league_id: int, gameweek: int, page: int) -> str:
    return f"leagues-h2h-matches/league/{league_id}/?event={gameweek}&page={page}"
