"""A user's own view, laid over the forecast's rates: minutes, returns, outside projections."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Literal

import numpy as np

from fpldata.forecast.arrays import Array, indices, numbers
from fpldata.forecast.rates import BAND_MINUTES, Rates
from fpldata.game import Player, Record
from fpldata.snapshot import Snapshot

# Assumed minutes between these two are read as a chance of a start, and otherwise a cameo.
CAMEO_MINUTES = 20
START_MINUTES = 75
# The chance of each band of minutes for a player who is out, a substitute, a starter and one who
# is never taken off.
TYPICAL_MINUTES = (0, CAMEO_MINUTES, START_MINUTES, 90)
TYPICAL_BANDS = np.array(
    [[1, 0, 0, 0, 0], [0, 0.78, 0.22, 0, 0], [0, 0, 0, 0.83, 0.17], [0, 0, 0, 0, 1]]
)
MAX_CHANCE = 0.95  # Of a clean sheet, a haul or defensive points, however high the factor.

ReturnsPart = Literal["attack", "defence", "both"]
RETURNS_NAMES = {"attack": "goals and assists", "defence": "clean sheets", "both": "returns"}


class AssumedMinutes(Record, frozen=True, kw_only=True):
    player_id: int
    minutes: float  # In each match.
    gameweeks: tuple[int, ...]
    fixture_id: int | None = None  # For one match of a double alone.


class AssumedReturns(Record, frozen=True, kw_only=True):
    """More or less from one player, or from everyone at a club."""

    player_id: int | None = None
    club_id: int | None = None
    factor: float  # 1.2 is a fifth more.
    part: ReturnsPart = "both"
    gameweeks: tuple[int, ...]

    def describe(self, snapshot: Snapshot) -> str:
        who = (
            snapshot.clubs[self.club_id] if self.club_id else snapshot.players[self.player_id or 0]
        )
        change = f"{abs(self.factor - 1):.0%} {'fewer' if self.factor < 1 else 'more'}"
        return f"{change} {RETURNS_NAMES[self.part]} for {who.name}"


class OutsideProjection(Record, frozen=True, array_like=True):
    """Somebody else's figures for a player's whole gameweek."""

    player_id: int
    gameweek: int
    points: float
    minutes: float | None = None


class Assumptions(Record, frozen=True, kw_only=True, cache_hash=True):
    """Outside projections are blended in first. Of two views of minutes, the later holds."""

    minutes: tuple[AssumedMinutes, ...] = ()
    returns: tuple[AssumedReturns, ...] = ()
    outside: tuple[OutsideProjection, ...] = ()
    outside_weight: float = 0.5

    @property
    def player_ids(self) -> set[int]:
        """Those singled out by name."""
        named = (each.player_id for each in self.returns if each.player_id)
        return {*named, *(each.player_id for each in self.minutes)}


def describe_gameweeks(first: int, last: int) -> str:
    return f"GW{first}" if first == last else f"GW{first}-{last}"


def describe_assumed(
    snapshot: Snapshot, assumptions: Assumptions, players: Collection[Player], weeks: Sequence[int]
) -> Iterator[str]:
    """A reminder of each that shapes these players' points in these gameweeks."""
    ids, club_ids = {p.id for p in players}, {p.club_id for p in players}

    def span(gameweeks: Iterable[int]) -> str:
        shared = set(gameweeks) & set(weeks)
        return describe_gameweeks(min(shared), max(shared)) if shared else ""

    for each in assumptions.minutes:
        if each.player_id in ids and (when := span(each.gameweeks)):
            name = snapshot.players[each.player_id].name
            when = f"one match of {when}" if each.fixture_id else when
            yield f"As you said, {name} is assumed to play {each.minutes:.0f} minutes in {when}."
    for view in assumptions.returns:
        if (view.player_id in ids or view.club_id in club_ids) and (when := span(view.gameweeks)):
            yield f"As you said, {view.describe(snapshot)} in {when}."
    if when := span(row.gameweek for row in assumptions.outside if row.player_id in ids):
        yield f"Your own projections count for {assumptions.outside_weight:.0%} in {when}."
    for fixture in snapshot.published.gameweek_fixtures(None):
        if (week := snapshot.fixtures[fixture.id].gameweek) in weeks:
            yield f"As you said, {snapshot.fixture_name(fixture)} is assumed to be in GW{week}."


def apply_assumptions(snapshot: Snapshot, rates: Rates, assumptions: Assumptions) -> Rates:
    """Every row of the players whom they concern, and no others."""
    about = rates.about
    ids = [*assumptions.player_ids, *(outside.player_id for outside in assumptions.outside)]
    clubs = [assumed.club_id or 0 for assumed in assumptions.returns]
    concerned = np.isin(about["player_id"], ids) | np.isin(about["club_id"], clubs)
    rates = rates.take(concerned)
    eligible = find_eligible(snapshot, rates)
    if assumptions.outside:
        rates = blend(rates, assumptions.outside, assumptions.outside_weight, eligible)
    for minutes in assumptions.minutes:
        rates = set_minutes(rates, minutes, eligible)
    for returns in assumptions.returns:
        rates = scale_returns(rates, returns)
    return rates


def find_eligible(snapshot: Snapshot, rates: Rates) -> Array:
    """No assumption puts a loanee on the pitch against his parent club."""
    about, barred = rates.about, np.zeros(len(rates.values), dtype=bool)
    for player in snapshot.players.values():
        for gameweek in player.ineligible_gameweeks:
            barred |= (about["player_id"] == player.id) & (about["gameweek"] == gameweek)
    eligible: Array = ~(barred & (rates["chance"][:, 0] == 1))
    return eligible


def band_chances(minutes: Array, keeper: Array) -> Array:
    """A spread over the bands that has these mean minutes. A goalkeeper makes no cameos."""
    outfield = np.stack([np.interp(minutes, TYPICAL_MINUTES, each) for each in TYPICAL_BANDS.T], 1)
    starts = (minutes / 90).clip(0, 1) * (minutes > CAMEO_MINUTES)
    in_goal = np.outer(1 - starts, TYPICAL_BANDS[0]) + np.outer(starts, TYPICAL_BANDS[-1])
    return np.where(keeper[:, None], in_goal, outfield)


def set_minutes(rates: Rates, assumed: AssumedMinutes, eligible: Array) -> Rates:
    about, chance = rates.about, rates["chance"]
    rows = eligible & (about["player_id"] == assumed.player_id)
    rows &= np.isin(about["gameweek"], assumed.gameweeks)
    if assumed.fixture_id:
        rows &= about["fixture_id"] == assumed.fixture_id
    chance[rows] = band_chances(np.full(rows.sum(), assumed.minutes), about["position"][rows] == 0)
    return rates.replace(chance=chance)


def scale_returns(rates: Rates, assumed: AssumedReturns) -> Rates:
    about = rates.about
    rows = (about["player_id"] == assumed.player_id) | (about["club_id"] == assumed.club_id)
    factor = np.where(rows & np.isin(about["gameweek"], assumed.gameweeks), assumed.factor, 1)
    attack = factor[:, None] if assumed.part != "defence" else np.ones((1, 1))
    defence = factor[:, None] if assumed.part != "attack" else np.ones((1, 1))
    club_defence = defence if assumed.club_id else 1
    # Bonus and hauls follow whichever kind of return earns him more.
    parts = rates.points_by_band()
    attacking, defending = parts["attack_points"], parts["clean_sheet_points"]
    overall = (attack * attacking + defence * defending + 1e-9) / (attacking + defending + 1e-9)
    return rates.replace(
        goals=rates["goals"] * attack,
        assists=rates["assists"] * attack,
        clean_sheet=(rates["clean_sheet"] * defence).clip(0, MAX_CHANCE),
        # Simulated matches take the club's chance from here.
        club_clean_sheet=(rates["club_clean_sheet"] * club_defence).clip(0, MAX_CHANCE),
        conceded_pairs=rates["conceded_pairs"] / defence.clip(0.25),
        bonus=rates["bonus"] * overall,
        haul=(rates["haul"] * overall).clip(0, MAX_CHANCE),
    )


def blend(
    rates: Rates, outside: tuple[OutsideProjection, ...], weight: float, eligible: Array
) -> Rates:
    """Each gameweek's points become the weighted mean of ours and theirs.

    Minutes are blended first. The gap that remains is shared among his minutes on the pitch.
    """
    about = rates.about
    place = {(each.player_id, each.gameweek): n for n, each in enumerate(outside)}
    keys = zip(about["player_id"].tolist(), about["gameweek"].tolist(), strict=True)
    found = indices(place.get(key, -1) for key in keys)
    rows = np.flatnonzero((found >= 0) & eligible)
    week, ours = found[rows], rates.take(rows)

    def weekly_total(values: Array) -> Array:
        return np.bincount(week, values, len(outside))[week]

    points, before = numbers(each.points for each in outside)[week], ours.expect()
    given = numbers(np.nan if each.minutes is None else each.minutes for each in outside)[week]
    # Without their minutes ours stand, unless they are too few to earn those points.
    whole_match = np.sum([part[:, -1] for part in ours.points_by_band().values()], axis=0).clip(1)
    needed = np.maximum(before["minutes"], 90 * points / weekly_total(whole_match))
    implied = np.where(points > 0, needed, 0)
    minutes = np.where(np.isnan(given), implied, given / weekly_total(np.ones(len(rows))))
    theirs = band_chances(minutes, np.zeros(len(rows), dtype=bool))
    theirs = np.where(np.isclose(minutes, before["minutes"])[:, None], ours["chance"], theirs)

    chance, adjustment = rates["chance"], rates["adjustment"]
    chance[rows] = (1 - weight) * ours["chance"] + weight * theirs
    after = ours.replace(chance=chance[rows]).expect()
    wanted = (1 - weight) * weekly_total(before["points"]) + weight * points
    per_minute = (wanted - weekly_total(after["points"])) / weekly_total(after["minutes"]).clip(0.1)
    adjustment[rows] = np.outer(per_minute, BAND_MINUTES)
    return rates.replace(chance=chance, adjustment=adjustment)
