"""The sample's gameweek as the matches stand: a tier's average, and the score that holds a rank."""

from collections import Counter
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from fpldata.stats.scoreboard import Scoreboard
from fpldata.top_managers.estimates import (
    STANDARD_ERRORS,
    Estimate,
    TierEstimate,
    estimate_means,
    estimate_tier,
    field_teams,
)
from fpldata.top_managers.published import PublishedSample
from fpldata.top_managers.sample import Sample

NEIGHBOURS = 200
BISECTIONS = 12
NORMAL = NormalDist()


class SampleScores:
    def __init__(self, sample: Sample, board: Scoreboard) -> None:
        tallies = {id_: board.tally(id_) for id_ in board.snapshot.players}
        points = {id_: tally.points for id_, tally in tallies.items()}
        absent = {id_ for id_, tally in tallies.items() if tally.absent}
        self.sample = sample
        self.teams = field_teams(board.snapshot, sample, absent)
        self.net_points = [
            team.score(points) - manager.hit
            for team, manager in zip(self.teams, sample.managers, strict=True)
        ]
        self._tiers: dict[int, TierEstimate | None] = {}

    def estimate_tier(self, tier: int) -> TierEstimate | None:
        """After substitutions, and with armbands that have passed to the vice-captain."""
        if tier not in self._tiers:
            self._tiers[tier] = estimate_tier(self.sample, tier, self.teams)
        return self._tiers[tier]

    def estimate_average(self, tier: int) -> Estimate:
        """After hits."""
        return estimate_means(self.sample, tier, [{"net": n} for n in self.net_points])["net"]

    def estimate_score_to_hold(self, rank: int) -> Estimate | None:
        """The points, after any hit, that keep the rank held at the deadline.

        It is more than the neighbours' average near the top, where more managers are just behind
        than just ahead. Totals near the rank are taken as normal, with a spread fitted to the
        neighbours', and as gaining what the neighbours gained. Bisection then finds the score
        that leaves as many managers ahead as before.
        """
        managers = self.sample.managers
        ranked = [(n, self._z(m.rank_before)) for n, m in enumerate(managers) if m.rank_before]
        own_z = self._z(rank)
        near = dict(sorted(ranked, key=lambda each: abs(each[1] - own_z))[:NEIGHBOURS])
        totals = [managers[n].total_before for n in near]
        if len(near) < NEIGHBOURS or len(set(totals)) < 2:
            return None
        z_per_point = -np.polyfit(totals, list(near.values()), 1)[0]
        gains, weights = np.array([self.net_points[n] for n in near]), self._weigh(list(near))
        low, high = float(gains.min()), float(gains.max())
        for _ in range(BISECTIONS):
            score = (low + high) / 2
            ahead = weights @ [NORMAL.cdf(z) for z in own_z + z_per_point * (gains - score)]
            low, high = (score, high) if ahead > NORMAL.cdf(own_z) else (low, score)
        # Managers on one page are alike, so the variance is taken between pages.
        pages = [managers[n].page.number for n in near]
        deviations = weights * (gains - weights @ gains)
        by_page = np.bincount(np.unique(pages, return_inverse=True)[1], deviations)
        return Estimate(score, STANDARD_ERRORS * float(np.linalg.norm(by_page)))

    def _z(self, rank: int) -> float:
        everyone = self.sample.total_managers
        return NORMAL.inv_cdf((min(rank, everyone) - 0.5) / everyone)

    def _weigh(self, indexes: list[int]) -> np.ndarray:
        """Equally; but in a late sample a good gameweek made a manager likelier to be drawn, so
        each counts for as many as they stand for (inverse probability weighting)."""
        strata, drawn_from = self.sample.strata, [m.page.stratum for m in self.sample.managers]
        stands_for = {n: strata[n].size / count for n, count in Counter(drawn_from).items()}
        weights = np.array([stands_for[drawn_from[n]] for n in indexes]) ** self.sample.is_late
        return np.asarray(weights / weights.sum())


@lru_cache(maxsize=1)
def score_sample(published: PublishedSample, board: Scoreboard) -> SampleScores:
    """Once for each version of the matches. It is too slow for the event loop."""
    return SampleScores(published.sample, board)
