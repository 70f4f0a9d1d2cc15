"""The clubs and footballers, with the hidden qualities that their results follow from."""

import tomllib
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any, NamedTuple

from fpldata.demo.calendar import CLUB_COUNT, NEXT_GAMEWEEK, after_deadline
from fpldata.game import Club, Position


class Role(NamedTuple):
    starters: int
    threat: tuple[float, ...]  # A share of the club's shots, down the pecking order.
    creativity: float
    actions: float  # Defensive actions in 90 minutes.
    lowest_price_tenths: int


ROLES = {
    Position.GKP: Role(1, (0, 0, 0), 0.02, 0, 40),
    Position.DEF: Role(4, (0.5, 0.4, 0.3, 0.3, 0.3, 0.3, 0.2, 0.2), 0.5, 7.5, 40),
    Position.MID: Role(5, (2, 1.6, 1.2, 0.6, 0.5, 1.1, 1, 0.6, 0.8, 0.5), 1.5, 8, 45),
    Position.FWD: Role(1, (2.6, 2.2, 1.8, 1.5), 0.9, 4, 45),
}
# One player changes clubs, which leaves a manager with four from the one that he joins.
MOVER_NAME = "N'Dalaye"
MOVER_JOINS_CLUB_ID = 3
MOVED_AT = after_deadline(NEXT_GAMEWEEK - 2, 80)


@dataclass(frozen=True, eq=False)
class Footballer:
    id: int
    name: str
    first_name: str
    second_name: str
    born: date
    first_club_id: int
    position: Position
    depth: int  # His place in the club's pecking order for his position, from 0.
    threat: float
    creativity: float
    actions: float

    @property
    def code(self) -> int:
        return 900_000 + self.id

    @property
    def regular(self) -> bool:
        return self.depth < ROLES[self.position].starters

    def moved(self, when: datetime) -> bool:
        return self.name == MOVER_NAME and when >= MOVED_AT

    def club_id(self, when: datetime) -> int:
        return MOVER_JOINS_CLUB_ID if self.moved(when) else self.first_club_id

    @property
    def start_price_tenths(self) -> int:
        club = strength(self.first_club_id)
        premium = 9.5 * (self.threat * club) ** 1.17
        if self.position in (Position.GKP, Position.DEF):
            premium = premium + 17 * (club - 0.6)
        premium *= 1 if self.regular else 0.3
        return ROLES[self.position].lowest_price_tenths + 5 * int(premium / 5)


def strength(club_id: int) -> float:
    """1.4 for the best club, down to 0.7."""
    return float(1.4 * 0.5 ** ((club_id - 1) / (CLUB_COUNT - 1)))


@cache
def names() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("names.toml").read_text(encoding="utf-8"))


def clubs() -> list[Club]:
    return [
        Club(id=id_, code=900 + id_, name=name, short_name=short_name)
        for id_, (name, short_name) in enumerate(names()["clubs"], 1)
    ]


@cache
def footballers() -> dict[int, Footballer]:
    featured = {tuple(row[:3]): row[3:] for row in names()["featured"]}
    places = [
        (club.id, position, depth)
        for club in clubs()
        for position, role in ROLES.items()
        for depth in range(len(role.threat))
    ]
    dice = Random("footballers")
    first_names: dict[str, str] = {}  # By surname, so that only the featured share one.
    while len(first_names) < len(places):
        first, surname = invented_name(dice)
        first_names[surname] = first
    others = ((first, last, last, dice.uniform(0.8, 1.1)) for last, first in first_names.items())
    return {
        id_: footballer(dice, id_, *place, *(featured.get(place) or next(others)))
        for id_, place in enumerate(places, 1)
    }


def invented_name(dice: Random) -> tuple[str, str]:
    regions = names()["regions"]
    [region] = dice.choices(regions, [region["share"] for region in regions])
    parts = (dice.choice(region[part].split()) for part in ("first", "stems", "endings"))
    return next(parts), "".join(parts)


def footballer(
    dice: Random,
    id_: int,
    club_id: int,
    position: Position,
    depth: int,
    first_name: str,
    second_name: str,
    name: str,
    quality: float,
) -> Footballer:
    role = ROLES[position]
    threat = role.threat[depth] * quality
    # Midfielders who rarely shoot are the ones who win the ball.
    graft = 1.4 - 0.35 * threat if position == Position.MID else 1
    return Footballer(
        id=id_,
        name=name,
        first_name=first_name,
        second_name=second_name,
        born=date(1993, 1, 1) + timedelta(days=dice.randrange(5000)),
        first_club_id=club_id,
        position=position,
        depth=depth,
        threat=threat,
        creativity=role.creativity * quality * dice.uniform(0.6, 1.4),
        actions=role.actions * graft * dice.uniform(0.75, 1.25),
    )


def named(name: str) -> Footballer:
    return next(each for each in footballers().values() if each.name == name)


def club_squad(club_id: int, when: datetime) -> list[Footballer]:
    return squads(when >= MOVED_AT)[club_id]


@cache
def squads(after_move: bool) -> dict[int, list[Footballer]]:
    when = MOVED_AT if after_move else MOVED_AT - timedelta(days=1)
    everyone = footballers().values()
    return {c.id: [each for each in everyone if each.club_id(when) == c.id] for c in clubs()}


def penalty_takers(squad: list[Footballer]) -> list[Footballer]:
    return sorted(squad, key=lambda each: (not each.regular, -each.threat))[:3]


def corner_takers(squad: list[Footballer]) -> list[Footballer]:
    return sorted(squad, key=lambda each: (not each.regular, -each.creativity))[:2]
