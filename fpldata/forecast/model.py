"""Two ensembles, for how long a player plays and what he does meanwhile, and the scoring rules."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from fpldata.forecast.arrays import Array, Columns, group_means, group_totals
from fpldata.forecast.features import Features
from fpldata.forecast.match_history import POSITIONS
from fpldata.forecast.network import Ensemble, Link, exponential, softmax
from fpldata.rules.scoring import DEFENSIVE_THRESHOLDS, FULL_APPEARANCE_MINUTES

SHIPPED = Path(__file__).with_name("model.npz")

# Minutes fall into bands: the first minute of each, and its mean. Band 0 is not playing.
BAND_STARTS = np.array([0, 1, 30, FULL_APPEARANCE_MINUTES, 85])
BAND_MINUTES = np.array([0, 13, 45, 72, 89.7])
SIXTY = BAND_STARTS >= FULL_APPEARANCE_MINUTES
CAMEO = (BAND_STARTS > 0) & ~SIXTY
RETURNS = (
    "goals",
    "assists",
    "clean_sheet",
    "conceded_pairs",
    "keeping",
    "bonus",
    "deductions",
    "haul",
)
THRESHOLDS = np.array([DEFENSIVE_THRESHOLDS.get(position, 0) for position in POSITIONS])
# In whole matches, which sendings-off leave a little short. Slack lets a thin side fall shorter.
KEEPER_PLACES, OUTFIELD_PLACES = 0.995, 9.93
KEEPER_SLACK, OUTFIELD_SLACK = 0.01, 0.1
ACTIONS_SHAPE = 14  # Of the negative binomial: counts vary a little more than Poisson's.


@dataclass(frozen=True)
class ForecastModel:
    selection: Ensemble
    returns: Ensemble

    def predict(self, features: Features) -> Columns:
        """The fields of a Projection, for each row."""
        about = features.about
        chances = self.selection.predict(features.selection)
        chances[about["ruled_out"]] = BAND_STARTS == 0
        chances = filling_each_side(chances, about)
        by_band = self.by_band(features)
        parts = {name: (values * chances).sum(axis=1) for name, values in by_band.items()}
        points = np.sum([by_band[name] for name in by_band if name.endswith("_points")], axis=0)
        at_the_back = (about["position"] < 2) * (chances[:, -1] + 1e-6) + 1e-12
        return parts | {
            "points": (points * chances).sum(axis=1),
            "minutes": chances @ BAND_MINUTES,
            "play_chance": 1 - chances[:, 0],
            "sixty_chance": chances @ SIXTY,
            "clean_sheet_chance": group_means(
                by_band["clean_sheet_chance"][:, -1], at_the_back, about["side"]
            ),
            "points_if_sixty": given(points, chances, SIXTY),
            "points_if_cameo": given(points, chances, CAMEO),
            "haul_chance_if_sixty": given(by_band["haul_chance"], chances, SIXTY),
        }

    def by_band(self, features: Features) -> Columns:
        """What each row is worth in each band of minutes."""
        about = features.about
        rows, bands = len(about["position"]), len(BAND_STARTS)
        rates, defensive = np.zeros((len(RETURNS), rows, bands)), np.zeros((rows, bands))
        for band in range(1, bands):
            played = np.full(rows, band)
            rates[:, :, band] = self.returns.predict(returns_inputs(features, played)).T
            defensive[:, band] = defensive_chance(about, played)
        rate = dict(zip(RETURNS, rates, strict=True))
        score = {name: about[name][:, None] for name in about if name.endswith("_score")}
        clean_sheet = rate["clean_sheet"].clip(0, 0.8) * SIXTY
        return {
            "appearance_points": np.tile(CAMEO + 2.0 * SIXTY, (rows, 1)),
            "attack_points": rate["goals"] * score["goals_score"]
            + rate["assists"] * score["assists_score"],
            "clean_sheet_points": clean_sheet * score["clean_sheets_score"],
            "other_points": rate["conceded_pairs"] * score["goals_conceded_score"]
            + defensive * score["defensive_actions_score"]
            + rate["keeping"] * (about["position"] == 0)[:, None]
            + rate["bonus"]
            - rate["deductions"],
            "haul_chance": rate["haul"].clip(0, 0.7),
            "clean_sheet_chance": clean_sheet,
        }

    def save(self, file: Path) -> None:
        arrays = flatten("selection", self.selection) | flatten("returns", self.returns)
        with file.open("wb") as out:
            np.savez_compressed(out, allow_pickle=False, **arrays)


def filling_each_side(chances: Array, about: Columns) -> Array:
    """The least change after which a side has one goalkeeper's minutes and ten outfielders'.

    The network sees one player at a time, so it cannot know that somebody has to play.
    """
    outfield = about["position"] > 0
    group, share = about["side"] * 2 + outfield, BAND_MINUTES / 90
    places = np.where(outfield, OUTFIELD_PLACES, KEEPER_PLACES)
    slack = np.where(outfield, OUTFIELD_SLACK, KEEPER_SLACK)
    tilt, tilted = np.zeros(len(group)), chances
    for _ in range(12):
        mean = tilted @ share
        short = places - group_totals(mean, group) - slack * tilt
        tilt += (short / (group_totals(tilted @ share**2 - mean**2, group) + slack)).clip(-1, 1)
        tilted = chances * np.exp(tilt[:, None] * share)
        tilted /= tilted.sum(axis=1, keepdims=True)
    return tilted


def given(values: Array, chances: Array, bands: Array) -> Array:
    """The mean within some bands. For a player who is ruled out they count alike."""
    weights = (chances + 1e-9) * bands
    mean: Array = (values * weights).sum(axis=1) / weights.sum(axis=1)
    return mean


def returns_inputs(features: Features, band: Array) -> Columns:
    played = {f"band_{n}": band == n for n in range(1, len(BAND_STARTS))}
    return features.returns | played | {"defensive": defensive_chance(features.about, band)}


def defensive_chance(about: Columns, band: Array) -> Array:
    """Of reaching the threshold of defensive actions. One season is too little to learn it from."""
    mean = about["defensive_actions"] * BAND_MINUTES[band] / 90
    threshold = THRESHOLDS[about["position"]]
    odds = mean / (mean + ACTIONS_SHAPE)
    exactly, short = (1 - odds) ** ACTIONS_SHAPE, np.zeros(len(mean))
    for count in range(THRESHOLDS.max()):
        short += exactly * (count < threshold)
        exactly = exactly * odds * (count + ACTIONS_SHAPE) / (count + 1)
    return np.where(threshold > 0, 1 - short, 0)


def flatten(name: str, ensemble: Ensemble) -> Columns:
    parts = enumerate(zip(*ensemble.members, strict=True))
    return {
        f"{name}_inputs": np.array(ensemble.inputs),
        f"{name}_centre": ensemble.centre,
        f"{name}_spread": ensemble.spread,
        **{f"{name}_part_{n}": np.stack(part).astype(np.float16) for n, part in parts},
    }


def load_model(file: Path) -> ForecastModel:
    with np.load(file, allow_pickle=False) as arrays:

        def ensemble(name: str, link: Link) -> Ensemble:
            names = sorted(key for key in arrays if key.startswith(f"{name}_part_"))
            parts = [arrays[key].astype(np.float32) for key in names]
            members = [list(member) for member in zip(*parts, strict=True)]
            inputs = tuple(arrays[f"{name}_inputs"].tolist())
            centre, spread = arrays[f"{name}_centre"], arrays[f"{name}_spread"]
            return Ensemble(link, inputs, centre, spread, members)

        return ForecastModel(ensemble("selection", softmax), ensemble("returns", exponential))


@cache
def shipped_model() -> ForecastModel:
    return load_model(SHIPPED)
