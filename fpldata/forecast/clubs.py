"""How many goals each club should score and concede.

FPL's own strength ratings are zero in some seasons, so ours come from results, and until there
are enough of those, from what the club's players cost.
"""

from dataclasses import dataclass

import numpy as np

from fpldata.forecast.arrays import Array, group_ranks
from fpldata.forecast.match_history import MatchHistoryArrays

GOALS_A_SIDE = 1.45
HOME_ADVANTAGE = 1.1
HALF_LIFE_DAYS = 150
PRIOR_MATCHES = 8
GOAL_WEIGHT = 0.25  # The rest goes to expected goals.
# How many of a club's dearest players stand for it, by position.
ATTACKERS = np.array([0, 0, 4, 1])
DEFENDERS = np.array([1, 4, 0, 0])


@dataclass(frozen=True)
class Ratings:
    """By club, as multiples of the average. A higher `defence_weakness` concedes more."""

    attack: Array
    defence_weakness: Array
    attack_price: Array
    defence_price: Array

    def goals(self, club: Array, opponent: Array, home: Array) -> Array:
        venue = np.where(home, HOME_ADVANTAGE, 1 / HOME_ADVANTAGE)
        expected: Array = GOALS_A_SIDE * self.attack[club] * self.defence_weakness[opponent] * venue
        return expected


def rate_clubs(history: MatchHistoryArrays) -> Ratings:
    prices = price_index(history, ATTACKERS), price_index(history, DEFENDERS)
    attack_prior = np.exp(0.12 * prices[0] + 0.08 * prices[1])
    weakness_prior = np.exp(-0.17 * prices[1] - 0.02 * prices[0])
    scored, seen = goals_by_side(history)
    club, opponent = history.sides.ravel(), history.sides[:, ::-1].ravel()
    home = np.arange(len(club)) % 2 == 0
    age_days = np.repeat(history.days.max(initial=0) - history.days, 2)
    weight = seen * 0.5 ** (age_days / HALF_LIFE_DAYS)

    def refit(side: Array, rating: Array, prior: Array, expected: Array) -> Array:
        prior_goals = PRIOR_MATCHES * GOALS_A_SIDE
        actual = np.bincount(side, weight * scored, len(prior))
        par = np.bincount(side, weight * expected / rating[side], len(prior))
        fitted: Array = (actual + prior_goals * prior) / (par + prior_goals)
        return fitted

    attack, defence_weakness = attack_prior, weakness_prior
    for _ in range(6):
        expected = Ratings(attack, defence_weakness, *prices).goals(club, opponent, home)
        attack = refit(club, attack, attack_prior, expected)
        expected = Ratings(attack, defence_weakness, *prices).goals(club, opponent, home)
        defence_weakness = refit(opponent, defence_weakness, weakness_prior, expected)
    return Ratings(attack, defence_weakness, *prices)


def price_index(history: MatchHistoryArrays, wanted: Array) -> Array:
    """Standard deviations above the league's mean, for the price of a club's dearest players."""
    rank = group_ranks(history.price, history.club * 4 + history.position)
    weight = (wanted[history.position] - rank).clip(0, 1) + 1e-6
    clubs = len(history.club_index)
    total = np.bincount(history.club, weight * np.log(history.price), clubs)
    mean = total / np.bincount(history.club, weight, clubs).clip(1e-9)
    index: Array = (mean - mean.mean()) / max(mean.std(), 1e-3)
    return index


def goals_by_side(history: MatchHistoryArrays) -> tuple[Array, Array]:
    """Goals deserved by each side of each finished fixture, and whether we hold its players."""
    matches = history.matches
    side = (2 * matches["fixture"] + (matches["home"] == 0)).ravel()
    deserved = GOAL_WEIGHT * matches["goals"] + (1 - GOAL_WEIGHT) * matches["xg"]
    sides = 2 * len(history.finished)
    minutes = np.bincount(side, matches["minutes"].ravel(), sides)[:sides]
    return np.bincount(side, deserved.ravel(), sides)[:sides], minutes > 900
