"""Which of FPL's pages can have changed.

A page's mark sums up what the page depends on. While it stays the same, we do not ask again.
"""

from collections.abc import Mapping
from zlib import crc32

from fpldata.game import Player, PlayerMatchStats, Season
from fpldata.snapshot import grouped

# The mark of a page that can change at any moment.
MOVING = ""
MISSING = "missing"
# A player's matches must add up to his totals in these.
RECONCILED = ("points", "minutes", "goals", "assists", "bonus")


def gameweek_marks(season: Season) -> dict[int, str]:
    """For each gameweek that has kicked off. Its points move until FPL has checked them."""
    checked = {week.id for week in season.gameweeks if week.checked}
    started = grouped((f for f in season.fixtures if f.started), lambda fixture: fixture.gameweek)
    return {
        gameweek: str(crc32(repr([(f.id, f.home_goals, f.away_goals) for f in fixtures]).encode()))
        if gameweek in checked and all(fixture.confirmed for fixture in fixtures)
        else MOVING
        for gameweek, fixtures in started.items()
        if gameweek
    }


def player_marks(season: Season) -> dict[int, str]:
    """For each player of whom the gameweeks' pages leave something unknown.

    The date is in the mark, so a page that did not help gets a try a day.
    """
    today = season.fetched_at.date()
    marks = dict.fromkeys(sorted(season.past_season_gaps), f"{today}")
    started = [fixture for fixture in season.fixtures if fixture.started]
    playing = {club for f in started if not f.confirmed for club in (f.home_id, f.away_id)}
    matches = grouped(season.matches, lambda match: match.player_id)
    for player in season.players if started else ():
        rows = matches.get(player.id, [])
        if player.club_id not in playing and not _is_exact(player, rows):
            marks.setdefault(player.id, f"{today} {player.points} {player.minutes} {len(rows)}")
    return marks


def _is_exact(player: Player, matches: list[PlayerMatchStats]) -> bool:
    if any(match.estimated or match.price_tenths is None for match in matches):
        return False
    return all(getattr(player, n) == sum(getattr(m, n) for m in matches) for n in RECONCILED)


def missing_mark(season: Season, mark: str) -> str:
    """For a page that FPL lacked, which gets another try the next day."""
    return f"{MISSING} on {season.fetched_at.date()} at {mark}"


def without_missing(marks: Mapping[str, str]) -> dict[str, str]:
    return {path: mark for path, mark in marks.items() if not mark.startswith(MISSING)}


def hourly_mark(season: Season) -> str:
    return f"{season.fetched_at:%Y-%m-%d %H}"
