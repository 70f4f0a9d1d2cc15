"""The overall league's 9.4 million places.

Totals are normally distributed, which gives each total its rank. The named managers stand at
theirs, and every other place is filled on demand by an extra, who copies one of their teams.
"""

from bisect import bisect_left
from dataclasses import replace
from datetime import datetime
from functools import cache, lru_cache
from math import log10
from random import Random
from statistics import NormalDist

from fpldata.demo import market
from fpldata.demo.calendar import GAMEWEEKS, settled_at
from fpldata.demo.careers import total_points
from fpldata.demo.people import ENTRY_IDS, REGULARS, Manager, invent_manager, manager
from fpldata.demo.results import gameweek_points
from fpldata.demo.settings import TOTAL_MANAGERS
from fpldata.snapshot import grouped

WEEKLY_SPREAD_POINTS = 15
SHARE_THAT_COUNTS = 0.92  # Of a squad's points, less the bench and plus the armband.
TOTALS = range(-1000, 5000)
EXTRA_IDS = range(10_000_001, 10_000_001 + TOTAL_MANAGERS)  # In order of place.
COPIED_IDS = ENTRY_IDS[len(REGULARS) :]


@lru_cache(maxsize=256)
def average_points(gameweek: int, now: datetime) -> int:
    owned = market.ownership(gameweek)
    squad_points = sum(owned[i] / 100 * p for i, p in gameweek_points(gameweek, now).items())
    return round(SHARE_THAT_COUNTS * squad_points)


def estimate_rank(points_above_average: int, weeks: int) -> int:
    field = NormalDist(0, WEEKLY_SPREAD_POINTS * weeks**0.7)
    return 1 + int((TOTAL_MANAGERS - 1) * field.cdf(-points_above_average))


def overall_rank(total: int, gameweek: int, now: datetime) -> int:
    average = sum(average_points(week, now) for week in range(1, gameweek + 1))
    return estimate_rank(total - average, gameweek)


def tabled_gameweek(now: datetime) -> int:
    """The table moves only when a gameweek is settled. 0 before the first."""
    return sum(settled_at(week) <= now for week in GAMEWEEKS)


def settled_total(owner: Manager, gameweek: int) -> int:
    return total_points(owner, gameweek, settled_at(gameweek))


@cache
def settled_rank(total: int, gameweek: int) -> int:
    return overall_rank(total, gameweek, settled_at(gameweek))


@cache
def named_by_place(gameweek: int) -> dict[int, Manager]:
    level = grouped(map(manager, ENTRY_IDS), lambda each: settled_total(each, gameweek))
    return {
        place: each
        for total, managers in level.items()
        for place, each in enumerate(managers, settled_rank(total, gameweek))
    }


@cache
def copied_managers(gameweek: int) -> list[Manager]:
    return sorted(map(manager, COPIED_IDS), key=lambda each: -settled_total(each, gameweek))


@lru_cache(maxsize=4096)
def manager_at(place: int, gameweek: int) -> Manager:
    """The higher an extra's place, the likelier that he copies one of the best."""
    if named := named_by_place(gameweek).get(place):
        return named
    total = TOTALS[bisect_left(TOTALS, -place, key=lambda each: -settled_rank(each, gameweek))]
    choices, skill = copied_managers(gameweek), 1 + log10(TOTAL_MANAGERS / place)
    copied = choices[int(len(choices) * Random(f"extra {place}").random() ** skill)]
    return replace(
        invent_manager(EXTRA_IDS[place - 1]),
        chips=copied.chips,
        copies=copied,
        head_start=total - settled_total(copied, gameweek),
    )


def find_manager(entry_id: int, now: datetime) -> Manager | None:
    if entry_id in EXTRA_IDS and (gameweek := tabled_gameweek(now)):
        found = manager_at(EXTRA_IDS.index(entry_id) + 1, gameweek)
        return found if found.id == entry_id else None
    return manager(entry_id) if entry_id in ENTRY_IDS else None
