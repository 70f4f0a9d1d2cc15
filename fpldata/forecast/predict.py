"""The forecast for every player and fixture that is left in the season."""

from datetime import datetime

from fpldata.forecast.features import build_features
from fpldata.forecast.model import ForecastModel, shipped_model
from fpldata.forecast.rates import pack_rates
from fpldata.game import MatchRates
from fpldata.snapshot import Snapshot


def project(
    snapshot: Snapshot, now: datetime, model: ForecastModel | None = None
) -> tuple[MatchRates, ...]:
    """Nothing once the last match is over."""
    features = build_features(snapshot, now)
    return pack_rates((model or shipped_model()).predict(features)) if features else ()
