"""What managers make of each player from week to week, and the prices that follow."""

from datetime import datetime, timedelta
from functools import cache
from math import exp, tanh
from random import Random
from typing import NamedTuple

from fpldata.demo.absences import chance_of_playing
from fpldata.demo.calendar import after_deadline, current_gameweek, deadline
from fpldata.demo.generated_players import ROLES, Footballer, footballers
from fpldata.demo.results import gameweek_rows
from fpldata.demo.settings import RULES
from fpldata.game import Player, PriceProjection
from fpldata.snapshot import grouped

WEEKEND_HOURS = 60  # From a deadline until Monday night's match is over.
NIGHT_HOURS = (85, 109, 133, 157, 157)  # From a deadline to the midnights of Tuesday to Friday.


class MarketState(NamedTuple):
    """A player at a gameweek's deadline, and how his price got there from the one before."""

    price_tenths: int
    reputation: float  # The points that managers expect of him when he is fit.
    appeal: float
    pressure: float = 0  # Past 1 or -1, his price changes.
    night: datetime | None = None

    @property
    def change_tenths(self) -> int:
        return int(self.pressure >= 1) - int(self.pressure <= -1)


@cache
def standings(gameweek: int) -> dict[int, MarketState]:
    everyone = footballers().values()
    if gameweek <= 1:
        return {each.id: opening(each) for each in everyone}
    dice = Random(f"market {gameweek}")
    rows = gameweek_rows(gameweek - 1, after_deadline(gameweek - 1, WEEKEND_HOURS))
    scores = {id_: played[0].points for id_, played in rows.items()}
    return {each.id: reappraised(dice, each, gameweek, scores.get(each.id)) for each in everyone}


def opening(footballer: Footballer) -> MarketState:
    price = footballer.start_price_tenths
    reputation = 1.1 + price / 25 if footballer.regular else 1
    return MarketState(price, reputation, reputation * chance_of_playing(footballer, deadline(1)))


def reappraised(dice: Random, player: Footballer, gameweek: int, points: int | None) -> MarketState:
    before = standings(gameweek - 1)[player.id]
    surprise = 0 if points is None else points - before.reputation
    reputation = before.reputation + 0.08 * surprise
    fit = chance_of_playing(player, after_deadline(gameweek, -18))
    mood = surprise / 6 - 0.1 - (1 - fit) * reputation / 4 + dice.gauss(0, 0.3)
    cheapest = before.price_tenths <= ROLES[player.position].lowest_price_tenths - 2
    pressure = 1.5 * tanh(mood / 1.2) * (0.5 if cheapest and mood < 0 else 1)
    night = after_deadline(gameweek - 1, dice.choice(NIGHT_HOURS))
    after = MarketState(before.price_tenths, reputation, reputation * fit, pressure, night)
    return after._replace(price_tenths=before.price_tenths + after.change_tenths)


def price_tenths(player_id: int, now: datetime) -> int:
    coming = standings(current_gameweek(now) + 1)[player_id]
    pending = coming.night is not None and now < coming.night
    return coming.price_tenths - coming.change_tenths * pending


def midnights(now: datetime) -> list[datetime]:
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    return [today + timedelta(days=days) for days in (1, 2, 3)]


def price_progress(player_id: int, now: datetime, at: datetime) -> float:
    """The percentage that the predictor expects by `at`, as it sees things now."""
    coming = standings(current_gameweek(now) + 1)[player_id]
    if coming.night is None or (coming.change_tenths and coming.night <= now):
        return 0
    night = coming.night if coming.change_tenths else deadline(current_gameweek(now) + 1)
    days_to_go = (night - at) / timedelta(days=1)
    return round(100 * coming.pressure * max(0, 1 - days_to_go / 4), 1)


def price_projections(player_id: int, now: datetime) -> tuple[PriceProjection, ...]:
    percents = [price_progress(player_id, now, night) for night in midnights(now)]
    return tuple(
        PriceProjection(nights_ahead=nights, percent=percent, likelihood=likelihood(percent))
        for nights, percent in enumerate(percents)
    )


def likelihood(percent: float) -> int:
    steps = min(5, int(abs(percent) // 20) + 1)
    return steps * ((percent > 0) - (percent < 0))


@cache
def ownership(gameweek: int) -> dict[int, float]:
    """Percentages. Managers want points, and want them cheap."""
    percents: dict[int, float] = {}
    for position, rivals in grouped(footballers().values(), lambda each: each.position).items():
        rows = {each.id: standings(gameweek)[each.id] for each in rivals}
        pull = {
            id_: exp(0.9 * row.reputation + 0.2 * row.appeal - row.price_tenths / 90)
            for id_, row in rows.items()
        }
        scale = 100 * RULES.positions[position].in_squad / sum(pull.values())
        percents |= {i: round(80 * (1 - exp(-each * scale / 70)), 1) for i, each in pull.items()}
    return percents


@cache
def on_sale(gameweek: int) -> dict[int, Player]:
    """The players as the rules see them at a deadline, the most appealing first."""
    market = standings(gameweek)
    return {
        each.id: Player(
            id=each.id,
            code=each.code,
            name=each.name,
            club_id=each.club_id(deadline(gameweek)),
            position=each.position,
            price_tenths=market[each.id].price_tenths,
        )
        for each in sorted(footballers().values(), key=lambda each: -market[each.id].appeal)
    }
