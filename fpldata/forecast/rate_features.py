"""What a player does in 90 minutes: this season and two more, drawn towards his position's norm."""

import numpy as np

from fpldata.forecast.arrays import Array, Columns, numbers
from fpldata.forecast.clubs import GOALS_A_SIDE, Ratings
from fpldata.forecast.match_history import DEPTH, MatchHistoryArrays
from fpldata.rules.scoring import FIRST_DEFENSIVE_SEASON

# Per 90 minutes, for GKP, DEF, MID and FWD, and how many matches that norm is worth.
NORMS = {
    "xg": ((0.002, 0.05, 0.16, 0.42), 4),
    "goals": ((0.002, 0.04, 0.16, 0.42), 12),
    "threat": ((0.1, 6, 16, 30), 3),
    "xa": ((0.003, 0.055, 0.13, 0.07), 4),
    "assists": ((0.008, 0.065, 0.17, 0.15), 12),
    "creativity": ((0.4, 9, 21, 13), 3),
    "bps": ((15, 14, 17, 19), 6),
    "bonus": ((0.2, 0.2, 0.3, 0.6), 12),
    "influence": ((25, 19, 19, 21), 5),
    "saves": ((3, 0.01, 0.01, 0.01), 8),
    "yellow_cards": ((0.07, 0.18, 0.2, 0.15), 15),
    "xgc": ((1.45, 1.45, 1.45, 1.45), 8),
}
ATTACKING = {"xg", "goals", "threat", "xa", "assists", "creativity"}
# Until a player has a record, his price says how far above or below the norm he should attack.
USUAL_PRICES, PRICE_POWER, DEAREST = np.array([4.8, 4.8, 6.0, 6.8]), 1.2, 2.0
DEFENSIVE_ACTIONS = np.array([0, 7.0, 8.5, 4.2])  # The league's in 2024/25.


def per_90(
    history: MatchHistoryArrays,
    name: str,
    norm: Array,
    norm_matches: float,
    *,
    ease: Array | float = 1,
    half_life: float = 25,
    past_weights: tuple[float, float] = (0.45, 0.2),
) -> Array:
    """`ease` is how much the opponent and venue of each match favoured the statistic."""
    matches = history.matches
    weight = 0.5 ** (np.arange(DEPTH) / half_life)
    total = (matches[name] * weight).sum(axis=1).clip(0) + norm * norm_matches
    nineties = (matches["minutes"] * ease * weight).sum(axis=1) / 90 + norm_matches
    fade = 0.5 ** (matches["held"].sum(axis=1) / half_life)
    for past, share in zip((history.last_season, history.season_before), past_weights, strict=True):
        total = total + past[name].clip(0) * share * fade
        nineties = nineties + past["minutes"] / 90 * share * fade
    rate: Array = total / nineties
    return rate


def ability_features(history: MatchHistoryArrays, ratings: Ratings) -> Columns:
    matches = history.matches
    goals = ratings.goals(matches["club"], matches["opponent"], matches["home"])
    ease = goals / GOALS_A_SIDE / ratings.attack[matches["club"]]
    dearness = ((history.price / USUAL_PRICES[history.position]) ** PRICE_POWER).clip(max=DEAREST)
    found = {}
    for name, (norms, worth) in NORMS.items():
        norm = np.array(norms)[history.position]
        eased, prior = (ease, norm * dearness) if name in ATTACKING else (1, norm)
        found[name] = np.log(per_90(history, name, prior, worth, ease=eased) / norm)
        if name in ("xg", "xa", "threat", "creativity"):
            lately = per_90(history, name, prior, 2, ease=eased, half_life=5, past_weights=(0.1, 0))
            found[f"{name}_lately"] = np.log(lately / norm)
    minutes = matches["minutes"].sum(axis=1) + 0.5 * history.last_season["minutes"]
    found["evidence"] = np.log1p(minutes / 90)
    return found


def xg_per_90(skill: Columns, position: Array) -> Array:
    rate: Array = np.exp(skill["xg"]) * np.array(NORMS["xg"][0])[position]
    return rate


def set_piece_features(history: MatchHistoryArrays) -> Columns:
    return {
        order: numbers(1 / (getattr(player, order) or np.inf) ** 2 for player in history.players)
        for order in ("penalty_order", "free_kick_order", "corner_order")
    }


def defensive_actions(history: MatchHistoryArrays) -> Array:
    """Per 90 minutes. Seasons before they scored points are left out: not every source has them."""
    year = history.snapshot.season.start_year
    if year < FIRST_DEFENSIVE_SEASON:
        return np.zeros(len(history.players))
    past = 0.25 * (year > FIRST_DEFENSIVE_SEASON), 0.0
    norm = DEFENSIVE_ACTIONS[history.position]
    return per_90(history, "defensive_actions", norm, 2, half_life=15, past_weights=past)
