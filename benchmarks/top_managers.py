"""How far the sample of top managers is from the truth, on a generated overall league.

python -m benchmarks.top_managers [--samples N]

Each of three million managers plays one of the demo's teams in GW17. The teams that they play
drift with rank, and managers who are level are listed by team, so a page is of similar managers.
The product's own sampler reads this league through pages in FPL's shapes.
"""

import argparse
import json
import re
from collections import defaultdict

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

MANAGERS, GAMEWEEK = 3_000_000, 17
NOW = after_deadline(GAMEWEEK, 120)
RANKS = (500, 5_000, 50_000, 500_000, 2_000_000)
POPULAR = 0.05  # Errors are over the players whom this share of the tier owns.


class Population:
    def __init__(self) -> None:
        self.board = scoreboard(demo_snapshot(NOW), GAMEWEEK)
        self.ids = [each.id for each in copied_managers(GAMEWEEK - 1)]
        bodies = [respond(f"entry/{id_}/event/{GAMEWEEK}/picks/", NOW) for id_ in self.ids]
        self.pages = [json.loads(body) for body in bodies]
        self.sheets = [score_picks(self.board, decode(body, Picks)) for body in bodies]
        dice = np.random.default_rng(0)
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
        sample, self.requests = start_sample(seed, GAMEWEEK, MANAGERS), 0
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


def report(name: str, found: list[tuple[float, float]], truths: list[float], baseline: list[float]):
    (means, margins), truth = np.array(found).T, np.array(truths)
    errors = abs(means - truth)
    print(
        f"| {name} | {errors.mean():.1f} | {margins.mean():.1f} | {(errors <= margins).mean():.0%}"
        f" | {abs(np.array(baseline) - truth).mean():.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=40)
    seeds, league = range(parser.parse_args().samples), Population()
    late = [SampleScores(league.read_sample(seed, True), league.board) for seed in seeds]
    timely = [SampleScores(league.read_sample(seed, False), league.board) for seed in seeds]
    print(f"{league.requests} requests for the last sample. The baseline is everyone's figure.")
    print("| Figure | Mean error | Mean margin | Within the margin | Baseline's error |")
    everyone, average = league.shares(MANAGERS), league.gains.mean()
    for tier in TIERS:
        truths, estimates = league.shares(tier), [each.estimate_tier(tier) for each in timely]
        ids = [id_ for id_, share in truths[0].items() if share >= POPULAR]
        for name, truth, overall in zip(("owned", "effective"), truths, everyone, strict=True):
            report(
                f"Top {tier:,}: {name}, %",
                [100 * np.array(getattr(each, name)[id_]) for each in estimates for id_ in ids],
                [100 * truth[id_] for _ in seeds for id_ in ids],
                [100 * overall[id_] for _ in seeds for id_ in ids],
            )
        found = [each.estimate_average(tier) for each in timely]
        report(
            f"Top {tier:,}: average",
            found,
            [league.gains[league.order[0][:tier]].mean()],
            [average],
        )
    for label, samples in (("", timely), (", from a late sample", late)):
        for rank in RANKS:
            found = [each.estimate_score_to_hold(rank) for each in samples]
            report(f"To hold {rank:,}{label}", found, [league.score_to_hold(rank)], [average])


if __name__ == "__main__":
    main()
