"""From the sample to a whole tier: weighted means, each with its 95% margin of error."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from fpldata.game import Chip
from fpldata.rules.substitutions import LineupAfterAutosubs, field_lineup
from fpldata.snapshot import Snapshot, grouped
from fpldata.top_managers.sample import Sample

Key = TypeVar("Key", bound=Hashable)

MIN_PAGES = 5  # In each of a tier's strata.
STANDARD_ERRORS = 2.09  # Student's t for 95%, from the smallest stratum's 20 pages.


class Estimate(NamedTuple):
    """A mean over managers, so that a share is from 0 to 1."""

    mean: float = 0
    margin: float = 0

    @property
    def percent(self) -> int:
        return round(100 * self.mean)

    @property
    def margin_percent(self) -> int:
        """Never nothing: a player whom the sample lacks may still have a few owners."""
        return max(1, round(100 * self.margin))


class Estimates(dict[Key, Estimate]):
    """From the largest. What no manager in the sample has is estimated at nothing."""

    def __missing__(self, key: Key) -> Estimate:
        return Estimate()

    @property
    def means(self) -> dict[Key, float]:
        return {key: estimate.mean for key, estimate in self.items()}


@dataclass(frozen=True)
class TierEstimate:
    """Players are by id."""

    tier: int
    gameweek: int
    managers: int  # In the sample.
    owned: Estimates[int]
    kept: Estimates[int]  # Owned, among those whose team is not a Free Hit and so stays.
    captained: Estimates[int]
    effective: Estimates[int]  # The mean multiplier.
    chips: Estimates[Chip]
    bought: Estimates[int]
    sold: Estimates[int]
    took_hit: Estimate


def field_teams(
    snapshot: Snapshot, sample: Sample, absent: Collection[int] = ()
) -> list[LineupAfterAutosubs]:
    """Each manager's multipliers: as picked, or after the `absent` have been replaced."""
    rules, players = snapshot.rules, snapshot.players
    return [field_lineup(rules, players, m.lineup, m.chip, absent) for m in sample.managers]


def estimate_tier(
    sample: Sample, tier: int, teams: Sequence[LineupAfterAutosubs]
) -> TierEstimate | None:
    """None if too little of the tier has been read."""
    managers = sample.managers
    strata = [n for n, stratum in enumerate(sample.strata) if stratum.last_rank <= tier]
    pages = Counter(page.stratum for page in {manager.page for manager in managers})
    if not strata or any(pages[stratum] < MIN_PAGES for stratum in strata):
        return None

    def shares(having: Sequence[Collection[Key] | None]) -> Estimates[Key]:
        ones = [None if keys is None else dict.fromkeys(keys, 1) for keys in having]
        return estimate_means(sample, tier, ones)

    squads = [team.multipliers for team in teams]
    stays = (manager.chip != Chip.FREE_HIT for manager in managers)
    return TierEstimate(
        tier=tier,
        gameweek=sample.gameweek,
        managers=sum(manager.page.stratum in strata for manager in managers),
        owned=shares(squads),
        kept=shares([squad if kept else None for squad, kept in zip(squads, stays, strict=True)]),
        captained=shares([[team.armband_id] if team.armband_id else [] for team in teams]),
        effective=estimate_means(sample, tier, squads),
        chips=shares([[manager.chip] if manager.chip else [] for manager in managers]),
        bought=shares([m.moves.bought_ids if m.moves else None for m in managers]),
        sold=shares([m.moves.sold_ids if m.moves else None for m in managers]),
        took_hit=shares([[manager.hit > 0] for manager in managers])[True],
    )


def estimate_means(
    sample: Sample, tier: int, figures: Sequence[Mapping[Key, float] | None]
) -> Estimates[Key]:
    """`figures` are each sampled manager's, or None for one who is left out.

    A stratified mean. Managers on one page of the table are alike, so the variance is taken
    between pages (the ultimate cluster method) and not between managers.
    """
    rows = [
        (m.page, row) for m, row in zip(sample.managers, figures, strict=True) if row is not None
    ]
    keys = list(dict.fromkeys(key for _, row in rows for key in row))
    sizes, means, variances = [], [], []
    for index, stratum in enumerate(sample.strata):
        pages = grouped((row for row in rows if row[0].stratum == index), lambda row: row[0])
        if stratum.last_rank <= tier and len(pages) > 1:
            by_page = np.array([_average([r for _, r in page], keys) for page in pages.values()])
            unread = max(0, 1 - sum(map(len, pages.values())) / stratum.size)
            sizes.append(stratum.size)
            means.append(by_page.mean(axis=0))
            variances.append(unread * by_page.var(axis=0, ddof=1) / len(pages))
    if not sizes:
        return Estimates()
    weights = np.array(sizes) / sum(sizes)
    margins = STANDARD_ERRORS * np.sqrt(weights**2 @ variances)
    found = zip(keys, map(Estimate, (weights @ means).tolist(), margins.tolist()), strict=True)
    return Estimates(sorted((f for f in found if f[1].mean), key=lambda f: -f[1].mean))


def _average(rows: Sequence[Mapping[Key, float]], keys: Sequence[Key]) -> list[float]:
    totals = dict.fromkeys(keys, 0.0)
    for row in rows:
        for key, value in row.items():
            totals[key] += value
    return [total / len(rows) for total in totals.values()]
