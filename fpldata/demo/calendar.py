"""When everything happens: deadlines, kick-offs, and the matches that were moved."""

from datetime import UTC, datetime, timedelta
from functools import cache
from random import Random
from typing import NamedTuple

CLUB_COUNT = 20
GAMEWEEKS = range(1, 39)
FIRST_DEADLINE = datetime(2026, 8, 22, 11, tzinfo=UTC)
# From a Saturday deadline: lunchtime, five at three o'clock, the evening, Sunday, Monday night.
KICKOFF_HOURS = (1.5, 4, 4, 4, 4, 4, 6.5, 27, 29.5, 57)
MIDWEEK_HOURS = 104.5
HALF_TIME_MINUTES = 15


def deadline(gameweek: int) -> datetime:
    return FIRST_DEADLINE + timedelta(weeks=gameweek - 1)


def after_deadline(gameweek: int, hours: float) -> datetime:
    return deadline(gameweek) + timedelta(hours=hours)


NEXT_GAMEWEEK = 17
BLANK_GAMEWEEK = 18
DOUBLE_GAMEWEEK = 20

PRE_SEASON = after_deadline(1, -72)
BEFORE_DEADLINE = after_deadline(NEXT_GAMEWEEK, -16)  # The demo's own moment: Friday evening.
IN_PLAY = after_deadline(NEXT_GAMEWEEK, 5.5)  # One match over, five in the 75th minute.
DOUBLE_IN_PLAY = after_deadline(DOUBLE_GAMEWEEK, MIDWEEK_HOURS + 1.5)
SEASON_OVER = after_deadline(GAMEWEEKS[-1], 120)


class Rescheduling(NamedTuple):
    gameweek: int
    announced: datetime  # Until then the match is listed as postponed.


# By fixture id. Ids run in tens through the gameweeks for which they were first drawn.
MOVES = {
    83: Rescheduling(12, FIRST_DEADLINE),
    172: Rescheduling(DOUBLE_GAMEWEEK, FIRST_DEADLINE),
    174: Rescheduling(DOUBLE_GAMEWEEK, FIRST_DEADLINE),
    176: Rescheduling(33, deadline(26)),
}


class Tie(NamedTuple):
    """A fixture as it is played in the end."""

    id: int
    gameweek: int
    kickoff: datetime
    home_id: int
    away_id: int

    def scheduled(self, now: datetime) -> bool:
        return self.id not in MOVES or MOVES[self.id].announced <= now

    def minute(self, now: datetime) -> int:
        """On the match clock: 0 before kick-off and 90 ever after."""
        elapsed = (now - self.kickoff) // timedelta(minutes=1)
        return max(0, min(elapsed, 45), min(elapsed - HALF_TIME_MINUTES, 90))


def round_robin(ids: list[int]) -> list[list[tuple[int, int]]]:
    """Rounds in which everyone meets everyone once, by the circle method."""
    fixed, *circle = ids
    rounds = []
    for turn in range(len(circle)):
        order = [fixed, *circle[turn:], *circle[:turn]]
        pairs = [(order[i], order[-1 - i]) for i in range(len(ids) // 2)]
        rounds.append([pair[::-1] if (i or turn) % 2 else pair for i, pair in enumerate(pairs)])
    return rounds


@cache
def ties() -> tuple[Tie, ...]:
    """In order of kick-off."""
    dice = Random("calendar")
    first_half = round_robin(dice.sample(range(1, CLUB_COUNT + 1), CLUB_COUNT))
    second_half = [[(away, home) for home, away in pairs] for pairs in first_half]
    drawn: list[Tie] = []
    for gameweek, pairs in enumerate(first_half + second_half, 1):
        for hours, pair in zip(KICKOFF_HOURS, dice.sample(pairs, len(pairs)), strict=True):
            id_ = len(drawn) + 1
            when = (MOVES[id_].gameweek, MIDWEEK_HOURS) if id_ in MOVES else (gameweek, hours)
            drawn.append(Tie(id_, when[0], after_deadline(*when), *pair))
    return tuple(sorted(drawn, key=lambda tie: tie.kickoff))


@cache
def ties_of(gameweek: int) -> tuple[Tie, ...]:
    return tuple(tie for tie in ties() if tie.gameweek == gameweek)


@cache
def settled_at(gameweek: int) -> datetime:
    """Scores lock on the morning after the last match."""
    return (ties_of(gameweek)[-1].kickoff + timedelta(days=1)).replace(hour=9, minute=0)


def current_gameweek(now: datetime) -> int:
    """0 in pre-season."""
    return max(0, min((now - FIRST_DEADLINE) // timedelta(weeks=1) + 1, GAMEWEEKS[-1]))
