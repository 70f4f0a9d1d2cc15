"""A team against a tier: whose points cost it places, and whose gain them."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from fpldata.advice.squads import ProjectionWindow
from fpldata.forecast.expected import Forecast
from fpldata.top_managers.estimates import TierEstimate

LISTED = 5
MIN_THREAT = 0.1
MIN_DIFFERENTIAL = 0.5


class Exposures(NamedTuple):
    """By player id, what the team gains on the tier's average for each point that he scores."""

    threats: dict[int, float]
    differentials: dict[int, float]


def find_exposures(
    own: Mapping[int, float], tier: Mapping[int, float], stakes: Mapping[int, float] | None = None
) -> Exposures:
    """From multipliers. The largest come first: times his `stakes`, such as expected points."""
    edges = {id_: own.get(id_, 0) - tier.get(id_, 0) for id_ in sorted({*own, *tier})}
    sizes = {i: abs(e) * (1 if stakes is None else stakes.get(i, 0)) for i, e in edges.items()}
    ranked = sorted((id_ for id_ in edges if sizes[id_] > 0), key=lambda id_: -sizes[id_])
    threats = [id_ for id_ in ranked if edges[id_] <= -MIN_THREAT][:LISTED]
    differentials = [id_ for id_ in ranked if edges[id_] >= MIN_DIFFERENTIAL][:LISTED]
    return Exposures({i: edges[i] for i in threats}, {i: edges[i] for i in differentials})


def compare_squad(
    forecast: Forecast, tier: TierEstimate, squad_ids: Collection[int], gameweeks: Collection[int]
) -> Exposures:
    """For coming gameweeks. Last week's armbands say little of them, so only ownership counts."""
    points = ProjectionWindow(forecast, list(gameweeks)).totals
    return find_exposures(dict.fromkeys(squad_ids, 1), tier.kept.means, points)
