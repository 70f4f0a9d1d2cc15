"""A player's place in his side: who has been picked, and whom managers expect to be."""

import numpy as np

from fpldata.forecast.arrays import Array, Columns, columns, group_ranks, numbers
from fpldata.forecast.match_history import DEPTH, MatchHistoryArrays
from fpldata.forecast.news import News
from fpldata.rules.bans import BANS
from fpldata.rules.scoring import FULL_APPEARANCE_MINUTES

LONGEST_BAN_MATCHES = 3


def recent_mean(
    values: Array, counted: Array, half_life: float, prior: Array | float = 0, weight: float = 0.01
) -> Array:
    """The mean over the matches that count, each `half_life` of them worth half the last."""
    weights = counted * 0.5 ** ((counted.cumsum(axis=1) - 1) / half_life)
    mean: Array = ((values * weights).sum(axis=1) + prior * weight) / (weights.sum(axis=1) + weight)
    return mean


def nth_latest(values: Array, counted: Array, n: int) -> Array:
    latest: Array = (values * (counted & (counted.cumsum(axis=1) == n))).sum(axis=1)
    return latest


def since(happened: Array, counted: Array) -> Array:
    """The number of matches since it last happened."""
    count: Array = (counted & (happened.cumsum(axis=1) == 0)).sum(axis=1)
    return count


def banned_matches(matches: Columns) -> Array:
    """FPL keeps no record of past bans, so they are read from the cards."""
    banned = np.zeros_like(matches["held"])
    to_serve = np.zeros(len(banned))
    yellows = np.zeros(len(banned))
    for match in reversed(range(DEPTH)):
        banned[:, match] = (to_serve > 0) & (matches["minutes"][:, match] == 0)
        to_serve = np.where(banned[:, match], to_serve - 1, 0)
        booked = matches["yellow_cards"][:, match]
        yellows += booked
        for ban in BANS:  # Whatever the cut-off: only a match that he did miss counts.
            to_serve[(booked > 0) & (yellows == ban.yellow_cards)] = ban.matches
        to_serve[matches["red_cards"][:, match] > 0] = LONGEST_BAN_MATCHES
    return banned


def flagged_matches(matches: Columns, news: News) -> Array:
    """The run of missed matches that began with the latest news, which FPL dates even once over."""
    after = matches["held"] & (matches["day"] > news.posted_day[:, None] - 1)
    missed = matches["minutes"] == 0
    back_since = (after & ~missed & (matches["day"] > news.posted_day[:, None]))[:, ::-1]
    run: Array = after & missed & (back_since.cumsum(axis=1)[:, ::-1] == 0)
    return run


def selection_features(history: MatchHistoryArrays, news: News) -> Columns:
    matches = history.matches
    held = matches["held"] & ~banned_matches(matches)
    # A sending-off says nothing of when he would have been taken off.
    sent_off = (matches["red_cards"] > 0) & (matches["starts"] > 0)
    share = np.where(sent_off, 1, matches["minutes"] / 90)
    played, started = share > 0, matches["starts"] > 0
    sixty = share * 90 >= FULL_APPEARANCE_MINUTES
    flagged = held & flagged_matches(matches, news)
    fit = held & ~flagged
    until_last_played = held & (played.cumsum(axis=1) > 0)
    past = history.last_season
    past_role = np.where(past["listed"], past["starts"] / 38, 0.25)
    found = {
        "role": recent_mean(started, fit, 3, past_role, 0.3),
        "matches_held": np.log1p(held.sum(axis=1)),
        "no_matches": ~held.any(axis=1),
        "matches_at_club": np.log1p(
            (held & (matches["club"] == history.club[:, None])).sum(axis=1)
        ),
        "moved": held[:, 0] & (matches["club"][:, 0] != history.club),
        "never_played": ~played.any(axis=1),
        "since_played": np.log1p(since(played, held)),
        "since_started": np.log1p(since(started, held)),
        "start_streak": np.log1p(since(held & ~started, held)),
        "fit_since_played": np.log1p(since(played, fit)),
        "flagged_matches": np.log1p(flagged.sum(axis=1)),
        "flagged_last_match": flagged[:, 0],
        "back_from_ban": matches["held"][:, 0] & ~held[:, 0],
        "role_when_last_seen": recent_mean(share, until_last_played, 3),
        "starts_when_used": recent_mean(started, played, 5, past_role, 0.5),
        "minutes_when_starting": recent_mean(share, started, 5, 0.87, 0.7),
        "sixty_when_starting": recent_mean(sixty, started, 10, 0.9, 2),
        "last_start_minutes": nth_latest(share, started, 1),
        "used_when_benched": recent_mean(played, fit & ~started, 4, 0.3, 0.5),
        "minutes_when_sub": recent_mean(share, played & ~started, 5, 0.2, 1),
        "rotation": recent_mean(started != np.roll(started, -1, axis=1), fit, 8, 0.2, 1),
        "last_points": np.sqrt(nth_latest(matches["points"], held, 1).clip(0)),
        "last_returns": nth_latest(matches["goals"] + matches["assists"], held, 1).clip(0, 2),
        "last_conceded": nth_latest(matches["goals_conceded"], held, 1).clip(0, 4),
        "recent_bps": recent_mean(matches["bps"], played, 2),
    }
    for n in (1, 2, 3, 4):
        found[f"minutes_{n}"] = nth_latest(share, held, n)
    for n in (1, 2):
        found[f"started_{n}"] = nth_latest(started, held, n)
        found[f"played_{n}"] = nth_latest(played, held, n)
    found["finished_1"] = nth_latest(share > 0.98, held, 1)
    for half_life in (2, 6, 20):
        found[f"minutes_over_{half_life}"] = recent_mean(share, held, half_life)
        found[f"fit_starts_over_{half_life}"] = recent_mean(started, fit, half_life)
    found["fit_minutes"] = recent_mean(share, fit, 1.5)
    found["fit_played"] = recent_mean(played, fit, 3)
    return found


def past_features(history: MatchHistoryArrays) -> Columns:
    last, before = history.last_season, history.season_before
    early = np.exp(-history.matches["held"].sum(axis=1) / 5)
    return {
        "past_unknown": last["unknown"],
        "past_listed": last["listed"],
        "past_minutes": last["minutes"] / 3420,
        "past_minutes_early": last["minutes"] / 3420 * early,
        "past_unused": last["listed"] * (last["minutes"] < 90),
        "past_minutes_a_start": ((last["minutes"] + 170) / (last["starts"] + 2)).clip(0, 130),
        "older_minutes": before["minutes"] / 3420,
    }


def market_features(history: MatchHistoryArrays) -> Columns:
    """Transfers are shares of the week's total, so they read alike on Monday and on Friday."""
    market = columns(history.players, ["ownership_percent", "transfers_in", "transfers_out"])
    owned = (market["ownership_percent"] + 0.03) / 100
    rivals = history.club * 4 + history.position
    floor = numbers(history.price[history.position == p].min() for p in history.position)
    return {
        "price": np.log(history.price),
        "price_over_floor": np.sqrt(history.price - floor),
        "price_rank": np.log1p(group_ranks(history.price, rivals)),
        "owned": np.log(owned),
        "owned_root": 3 * np.sqrt(owned),
        "owned_rank": np.log1p(group_ranks(owned, rivals)),
        **transfer_features(market["transfers_in"], market["transfers_out"], owned, rivals),
    }


# With fewer than this in all, as in pre-season or just after a deadline, transfers are noise.
TELLING_TRANSFERS = 100_000


def transfer_features(bought: Array, sold: Array, owned: Array, rivals: Array) -> Columns:
    bought_share = np.log(bought / max(1, bought.sum()) + 2e-6)
    sold_share = np.log(sold / max(1, sold.sum()) + 2e-6)
    found = {
        "known": np.ones(len(bought)),
        "in": bought_share + 9,
        "out": sold_share + 9,
        "balance": bought_share - sold_share,
        "in_by_owners": bought_share - np.log(owned) + 3,
        "out_by_owners": sold_share - np.log(owned) + 3,
        "exodus": (sold_share - np.log(owned) + 2).clip(0),
        "in_rank": np.log1p(group_ranks(bought_share, rivals)),
    }
    telling = bought.sum() >= TELLING_TRANSFERS
    return {f"transfers_{name}": column * telling for name, column in found.items()}
