"""How far the sample of top managers is from the truth, on a generated overall league.

python -m benchmarks.top_managers [--samples N]

Each of three million managers plays one of the demo's teams, in each of ten gameweeks. The teams
drift with rank, and managers who are level are listed by team, so a page is of similar managers.
The product's own sampler reads this league through pages in FPL's shapes.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

import benchmarks.setup  # noqa: F401
from fpldata.api.managers import Picks
from fpldata.api.payloads import decode
from fpldata.demo.api import respond
from fpldata.demo.calendar import after_deadline
from fpldata.demo.overall import copied_managers
from fpldata.managers.points import score_picks
from fpldata.stats.scoreboard import scoreboard
from fpldata.top_managers.sample import Sample, read_next, start_sample
from fpldata.top_managers.scores import SampleScores
from fpldata.top_managers.strata import TIERS
from tests.plugins.demo import demo_snapshot

MANAGERS, GAMEWEEKS = 3_000_000, range(8, 18)
NOW = after_deadline(GAMEWEEKS[-1], 120)
RANKS = (500, 5_000, 50_000, 500_000, 2_000_000)
POPULAR = 0.05  # Errors are over the players whom this share of the tier owns.


class Population:
    def __init__(self, gameweek: int) -> None:
        self.board = scoreboard(demo_snapshot(NOW), gameweek)
        self.ids = [each.id for each in copied_managers(gameweek - 1)]
        bodies = [respond(f"entry/{id_}/event/{gameweek}/picks/", NOW) for id_ in self.ids]
        self.pages = [json.loads(body) for body in bodies]
        self.sheets = [score_picks(self.board, decode(body, Picks)) for body in bodies]
        dice = np.random.default_rng(gameweek)
        # Real totals have a long tail below, of managers who gave up.
        totals = 900 + dice.normal(0, 60, MANAGERS) - dice.gamma(2, 40, MANAGERS)
        self.before = -np.sort(-totals.round().astype(int))
        skill = 1 + np.log10(MANAGERS / np.arange(1, MANAGERS + 1))
        self.teams = (len(self.ids) * dice.random(MANAGERS) ** skill).astype(int)
        self.gains = np.array([sheet.net_points for sheet in self.sheets])[self.teams]
        self.after = self.before + self.gains
        self.ranks = {late: rank_totals(self.after if late else self.before) for late in (0, 1)}
        self.order = {late: np.lexsort((self.teams, self.ranks[late])) for late in (0, 1)}
        self.requests = 0

    def read_sample(self, seed: int, late: bool) -> Sample:
        sample, self.requests = start_sample(seed, self.board.week.id, MANAGERS), 0
        while sample.queue:
            read_next(sample, self.board.snapshot.rules, lambda path: self.get(path, late), False)
        return sample

    def get(self, path: str, late: bool) -> bytes:
        self.requests += 1
        if page := re.search(r"page_standings=(\d+)", path):
            rows = [self.row(n, late) for n in self.order[late][50 * int(page[1]) - 50 :][:50]]
            league = {"id": 314, "name": "Overall"}
            return json.dumps({"league": league, "standings": {"results": rows}}).encode()
        n = int(path.split("/")[1]) - 1
        if "transfers" in path:
            return respond(f"entry/{self.ids[self.teams[n]]}/transfers/", NOW)
        picks = self.pages[self.teams[n]]
        week = picks["entry_history"] | {"total_points": int(self.after[n])}
        return json.dumps(picks | {"entry_history": week}).encode()

    def row(self, n: int, late: bool) -> dict[str, int]:
        total = (self.after if late else self.before)[n]
        row = {"entry": n + 1, "rank": self.ranks[late][n], "last_rank": self.ranks[0][n]}
        return {name: int(value) for name, value in (row | {"total": total}).items()}

    def shares(self, tier: int) -> tuple[dict[int, float], dict[int, float]]:
        """The true ownership and effective ownership."""
        owned, effective = defaultdict(float), defaultdict(float)
        for team, count in enumerate(np.bincount(self.teams[self.order[0][:tier]])):
            for player_id, times in self.sheets[team].fielded.multipliers.items():
                owned[player_id] += count / tier
                effective[player_id] += times * count / tier
        return owned, effective

    def score_to_hold(self, rank: int) -> float:
        return total_at(self.after, rank) - total_at(self.before, rank)


def rank_totals(totals: np.ndarray) -> np.ndarray:
    return 1 + np.searchsorted(np.sort(-totals), -totals)


def total_at(totals: np.ndarray, rank: int) -> float:
    """Between whole points, by how far the rank is through those who are level."""
    total = -np.partition(-totals, rank - 1)[rank - 1]
    return total + 0.5 - (rank - (totals > total).sum()) / (totals == total).sum()


def compare(league: Population, samples: int) -> Iterator[tuple[str, float, float, float, float]]:
    """Each figure's name, its estimate and margin, the truth, and the same figure for everyone."""
    timely, late = (
        [SampleScores(league.read_sample(seed, late), league.board) for seed in range(samples)]
        for late in (False, True)
    )
    everyone, average = league.shares(MANAGERS), league.gains.mean()
    for tier in TIERS:
        truths, true_average = league.shares(tier), league.gains[league.order[0][:tier]].mean()
        ids = [id_ for id_, share in truths[0].items() if share >= POPULAR]
        for scores in timely:
            for name, truth, overall in zip(("owned", "effective"), truths, everyone, strict=True):
                found = getattr(scores.estimate_tier(tier), name)
                for id_ in ids:
                    figures = 100 * np.array([*found[id_], truth[id_], overall[id_]])
                    yield f"Top {tier:,}: {name}, %", *figures
            yield f"Top {tier:,}: average", *scores.estimate_average(tier), true_average, average
    for label, drawn in (("", timely), (", from a late sample", late)):
        for rank in RANKS:
            truth = league.score_to_hold(rank)
            for scores in drawn:
                yield (
                    f"To hold {rank:,}{label}",
                    *scores.estimate_score_to_hold(rank),
                    truth,
                    average,
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=4, help="Of each gameweek.")
    samples, rows, requests = parser.parse_args().samples, defaultdict(list), []
    for league in map(Population, GAMEWEEKS):
        for name, *figures in compare(league, samples):
            rows[name].append(figures)
        requests.append(league.requests)
    print(f"{min(requests)} to {max(requests)} requests. The baseline is everyone's figure.")
    print("| Figure | Mean error | Mean margin | Within the margin | Baseline's error |")
    for name, figures in rows.items():
        mean, margin, truth, baseline = np.array(figures).T
        error = abs(mean - truth)
        print(
            f"| {name} | {error.mean():.1f} | {margin.mean():.1f} | {(error <= margin).mean():.0%}"
            f" | {abs(baseline - truth).mean():.1f} |"
        )


if __name__ == "__main__":
    main()
