"""Injuries, knocks, bans and departures, and the flags that FPL puts on them."""

from datetime import datetime
from functools import cache
from random import Random
from typing import NamedTuple

from fpldata.demo.calendar import GAMEWEEKS, NEXT_GAMEWEEK, after_deadline
from fpldata.demo.generated_players import Footballer
from fpldata.game import Status

INJURIES = ("Ankle", "Back", "Calf", "Foot", "Groin", "Hamstring", "Knee", "Thigh")
WEEKLY_CHANCE = 0.035


class Absence(NamedTuple):
    gameweek: int  # It begins in the days after this gameweek's matches.
    weeks: int
    status: Status
    chance: int
    reason: str
    hours: float = 75  # From that gameweek's deadline to the news.

    @property
    def start(self) -> datetime:
        return after_deadline(self.gameweek, self.hours)

    @property
    def end(self) -> datetime:
        return after_deadline(self.gameweek + self.weeks, 72)

    @property
    def news(self) -> str:
        back = after_deadline(self.gameweek + self.weeks + 1, 0)
        day = f"{back.day} {back:%b}"
        match self.status:
            case Status.DOUBTFUL:
                return f"{self.reason} - {self.chance}% chance of playing"
            case Status.SUSPENDED:
                return f"Suspended until {day}"
            case Status.INJURED if self.weeks > 4:
                return f"{self.reason} - Unknown return date"
            case Status.INJURED:
                return f"{self.reason} - Expected back {day}"
        return self.reason


LAST_WEEK = NEXT_GAMEWEEK - 1
# The stories of the demo's own week. Nothing else befalls these players.
SCRIPTED = {
    "Håvardsen": (),
    "N'Dalaye": (),
    "Okonedo": (Absence(LAST_WEEK, 1, Status.DOUBTFUL, 75, "Knock", hours=146),),
    "Lindqvar": (Absence(LAST_WEEK, 3, Status.INJURED, 0, "Hamstring injury", hours=99),),
    "O'Dowling": (Absence(LAST_WEEK, 1, Status.SUSPENDED, 0, "", hours=60),),
    "Đurašević": (Absence(2, 99, Status.GONE, 0, "Has joined Real Montaña permanently"),),
}


@cache
def absences(footballer: Footballer) -> tuple[Absence, ...]:
    if footballer.name in SCRIPTED:
        return SCRIPTED[footballer.name]
    dice = Random(f"absences {footballer.id}")
    return tuple(mishap(dice, week) for week in (0, *GAMEWEEKS) if dice.random() < WEEKLY_CHANCE)


def mishap(dice: Random, gameweek: int) -> Absence:
    reason, hours = f"{dice.choice(INJURIES)} injury", dice.randrange(73, 150)
    if dice.random() < 0.45:
        return Absence(gameweek, 1, Status.DOUBTFUL, dice.choice((25, 50, 75, 75)), reason, hours)
    return Absence(gameweek, dice.choice((1, 2, 2, 3, 4, 8)), Status.INJURED, 0, reason, hours)


def absence_at(footballer: Footballer, when: datetime) -> Absence | None:
    return next((each for each in absences(footballer) if each.start <= when < each.end), None)


def chance_of_playing(footballer: Footballer, when: datetime) -> float:
    absence = absence_at(footballer, when)
    return absence.chance / 100 if absence else 1


def sent_off(footballer: Footballer, gameweek: int) -> bool:
    bans = (each for each in absences(footballer) if each.status == Status.SUSPENDED)
    return any(ban.gameweek == gameweek for ban in bans)
