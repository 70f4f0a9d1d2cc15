"""The forecast for every player and fixture of the coming gameweeks."""

from datetime import datetime

from fpldata.forecast.features import build_features
from fpldata.forecast.model import shipped_model
from fpldata.game import Projection
from fpldata.snapshot import Snapshot


def project(snapshot: Snapshot, now: datetime) -> tuple[Projection, ...]:
    """Nothing once the last deadline has passed."""
    features = build_features(snapshot, now)
    if features is None:
        return ()
    table = {name: column.round(4) for name, column in shipped_model().predict(features).items()}
    table |= {name: features.about[name] for name in ("player_id", "fixture_id")}
    rows = zip(*(column.tolist() for column in table.values()), strict=True)
    projections = (Projection(**dict(zip(table, row, strict=True))) for row in rows)
    return tuple(sorted(projections, key=lambda row: (row.player_id, row.fixture_id)))
