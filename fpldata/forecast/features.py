"""The one path from a snapshot to the networks' inputs, for training, backtests and production."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from fpldata.forecast import ability, role
from fpldata.forecast.arrays import Array, Columns, group_totals, indices, numbers, taken
from fpldata.forecast.clubs import Ratings, rate_clubs
from fpldata.forecast.ledger import POSITIONS, Ledger, kickoff_day
from fpldata.forecast.news import News
from fpldata.game import Gameweek
from fpldata.snapshot import Snapshot

HORIZON_GAMEWEEKS = 8
SCORED = ("goals", "assists", "clean_sheets", "goals_conceded", "defensive_actions")


@dataclass(frozen=True)
class Features:
    """A row for each player and coming fixture of his club."""

    about: Columns  # Who and when, and what the rules make of it. Not for the networks.
    selection: Columns  # For how long he plays.
    returns: Columns  # For what he does when he plays.

    def take(self, rows: Array) -> "Features":
        return Features(*(taken(part, rows) for part in (self.about, self.selection, self.returns)))


def build_features(snapshot: Snapshot, now: datetime) -> Features | None:
    """None when no match is left. The clock only says which deadline is next."""
    week = snapshot.next_gameweek(now)
    if week is None:
        return None
    ledger = Ledger(snapshot)
    rows = coming_matches(ledger, week)
    if not len(rows["player"]):
        return None
    news, ratings = News(ledger, week.deadline), rate_clubs(ledger)
    player = rows["player"]
    picked = role.selection_features(ledger, news)
    skill = ability.ability_features(ledger, ratings)
    market = role.market_features(ledger)
    shared = {position.name: ledger.position == i for i, position in enumerate(POSITIONS)}
    shared |= ability.set_piece_features(ledger)
    match = match_features(ratings, rows)
    selection = shared | picked | market | news.features() | role.past_features(ledger)
    selection |= {name: skill[name] for name in ("xg", "xa", "bps", "evidence")}
    returns = shared | skill | {name: market[name] for name in MARKET_FOR_RETURNS}
    returns |= {name: picked[name] for name in ("role", "minutes_when_starting")}
    return Features(
        about=about(ledger, news, rows),
        selection=taken(selection, player)
        | {name: match[name] for name in ("home", "attack", "opponent_attack", "attack_price")}
        | timing_features(rows, week)
        | availability_features(ledger, news, rows, picked),
        returns=taken(returns, player) | match,
    )


MARKET_FOR_RETURNS = ("price", "price_over_floor", "price_rank", "owned")


def coming_matches(ledger: Ledger, week: Gameweek) -> Columns:
    snapshot = ledger.snapshot
    sides = []
    for club_id, club in ledger.club_index.items():
        previous_day, unplayed, in_horizon = -np.inf, 0, 0
        for fixture in (f for f in snapshot.club_fixtures(club_id) if f.gameweek):
            day, ahead = kickoff_day(snapshot, fixture), (fixture.gameweek or 0) - week.id
            if 0 <= ahead < HORIZON_GAMEWEEKS:
                sides.append(
                    {
                        "club": club,
                        "opponent": ledger.club_index[fixture.opponent_id(club_id)],
                        "home": fixture.home_id == club_id,
                        "fixture_id": fixture.id,
                        "ahead": ahead,
                        "day": day,
                        "rest_days": day - previous_day,
                        "unplayed_first": unplayed,
                        "matches_first": in_horizon,
                    }
                )
                in_horizon += 1
            previous_day, unplayed = day, unplayed + (not fixture.over)
    if not sides:
        return {"player": indices([])}
    table = {name: np.array([side[name] for side in sides]) for name in sides[0]}
    side, player = np.nonzero(table["club"][:, None] == ledger.club)
    return taken(table, side) | {"side": side, "player": player}


def about(ledger: Ledger, news: News, rows: Columns) -> Columns:
    player = rows["player"]
    position = ledger.position[player]
    scoring = [ledger.snapshot.rules.positions[p].scoring for p in POSITIONS]
    return {
        "player_id": indices(p.id for p in ledger.players)[player],
        "position": position,
        "ruled_out": news.ruled_out(player, rows["day"], rows["matches_first"]),
        "defensive_actions": ability.defensive_actions(ledger)[player],
        **{name: rows[name] for name in ("fixture_id", "side", "ahead")},
        **{f"{n}_score": numbers(each.get(n, 0) for each in scoring)[position] for n in SCORED},
    }


def match_features(ratings: Ratings, rows: Columns) -> Columns:
    club, opponent, home = rows["club"], rows["opponent"], rows["home"]
    strength = {
        "attack": np.log(ratings.attack),
        "leak": np.log(ratings.leak),
        "attack_price": ratings.attack_price,
        "defence_price": ratings.defence_price,
    }
    return {
        "home": home,
        "goals_for": np.log(ratings.goals(club, opponent, home)),
        "goals_against": np.log(ratings.goals(opponent, club, ~home)),
        **taken(strength, club),
        **taken(strength, opponent, "opponent_"),
    }


def timing_features(rows: Columns, week: Gameweek) -> Columns:
    return {
        "next_match": rows["unplayed_first"] == 0,
        "matches_away": np.log1p(rows["unplayed_first"]),
        "short_rest": rows["rest_days"] < 4.5,
        "long_rest": rows["rest_days"] > 10,
        "season_gone": (week.id + rows["ahead"]) / 38,
        "season_young": np.full(len(rows["ahead"]), np.exp(-week.id / 3)),
    }


def availability_features(ledger: Ledger, news: News, rows: Columns, picked: Columns) -> Columns:
    """His own fitness for each match, and the room that his team-mates' absences leave."""
    player = rows["player"]
    fit = news.fitness(player, rows["day"], rows["matches_first"])
    days_back = rows["day"] - news.return_day[player]
    claim = fit * picked["role"][player]
    last_time = picked["started_1"][player]
    found = {
        "fitness": fit,
        "claim": claim,
        "dated": ~np.isnan(days_back),
        "just_back": np.nan_to_num(np.exp(-days_back.clip(0) / 7)),
    }
    position = ledger.position[player]
    groups = {
        "position": rows["side"] * 4 + position,
        "line": rows["side"] * 4 + position.clip(0, 2),
    }
    for name, group in groups.items():
        places = group_totals(picked["minutes_over_6"][player], group)
        for measure, values in {
            "vacated": last_time * (1 - fit),
            "returning": claim * (1 - picked["played_1"][player]),
            "newcomers": fit * picked["no_matches"][player] * ledger.price[player] / 5,
        }.items():
            found[f"{name}_{measure}"] = np.sqrt((group_totals(values, group) - values).clip(0))
        claims = group_totals(claim, group)
        found[f"{name}_room"] = (places - claims).clip(-3, 3)
        found[f"{name}_share"] = (claim * (places + 0.1) / (claims + 0.1)).clip(0, 1.5)
    return found
