"""The arithmetic, on samples whose answers can be worked out by hand."""

from statistics import NormalDist

import pytest

from fpldata.demo.calendar import IN_PLAY
from fpldata.game import Chip
from fpldata.rules.lineups import Lineup
from fpldata.stats.scoreboard import scoreboard
from fpldata.top_managers.comparison import find_exposures
from fpldata.top_managers.estimates import estimate_means, estimate_tier, field_teams
from fpldata.top_managers.sample import ReadPage, Sample, SampledManager, start_sample
from fpldata.top_managers.scores import SampleScores
from tests.plugins.demo import demo_snapshot

EVERYONE = 9_000_000


def sampled(stratum, page, starters=(1, 2), chip=None, rank=1, total=0):
    return SampledManager(
        page=ReadPage(stratum, page),
        lineup=Lineup(starters=starters, bench=(9,), captain_id=starters[0], vice_id=starters[1]),
        chip=chip,
        hit=0,
        rank_before=rank,
        total_before=total,
        is_late=False,
    )


def sample_of(managers):
    return Sample(start_year=2026, gameweek=17, total_managers=EVERYONE, managers=managers)


def test_pages_are_spread_over_each_stratum_and_stay_inside_it():
    sample = start_sample(2026, 17, EVERYONE)

    for index, stratum in enumerate(sample.strata):
        ends = sorted(50 * page.number for page in sample.queue if page.stratum == index)
        assert len(set(ends)) == stratum.pages
        assert (
            stratum.first_rank < ends[0] <= stratum.first_rank + stratum.size / stratum.pages + 50
        )
        assert (
            stratum.last_rank - stratum.size / stratum.pages - 50 <= ends[-1] <= stratum.last_rank
        )


def test_a_stratum_counts_for_its_size_and_not_for_its_share_of_the_sample():
    best = [sampled(0, page, (1, 2), Chip.TRIPLE_CAPTAIN) for page in range(20)]
    others = [sampled(1, page, (2, 3)) for page in range(20)]
    sample = sample_of(best + others)
    teams = field_teams(demo_snapshot(), sample)

    tier = estimate_tier(sample, 10_000, teams)

    assert tier.owned.means == pytest.approx({1: 0.1, 2: 1, 3: 0.9, 9: 1})
    assert tier.effective.means == pytest.approx({1: 0.3, 2: 1.9, 3: 0.9})
    assert tier.chips.means == pytest.approx({Chip.TRIPLE_CAPTAIN: 0.1})
    assert estimate_tier(sample, 100_000, teams) is None


def test_a_free_hit_team_is_owned_but_not_kept():
    chips = [((1, 2), None), ((3, 4), Chip.FREE_HIT)]
    sample = sample_of([sampled(0, page, *each) for page in range(20) for each in chips])

    tier = estimate_tier(sample, 1000, field_teams(demo_snapshot(), sample))

    assert (tier.owned[3].mean, tier.kept[3].mean, tier.kept[1].mean) == (0.5, 0, 1)


def test_managers_who_are_alike_on_a_page_count_as_one_in_the_margin():
    sample = sample_of([sampled(0, page) for page in range(20) for _ in range(12)])

    [found] = estimate_means(
        sample, 1000, [{1: m.page.number % 2} for m in sample.managers]
    ).values()

    assert found == pytest.approx((0.5, 2.09 * (0.76 * 0.25 / 19) ** 0.5))


@pytest.mark.parametrize("rank", [1000, 100_000, 4_500_000])
def test_the_score_that_holds_a_rank_is_that_of_two_normal_distributions_added(rank):
    totals, gains = NormalDist(1000, 100), NormalDist(50, 14)
    near = [1 + round(rank * (0.5 + n / 200)) for n in range(200)]
    managers = [sampled(0, 1, rank=r, total=totals.inv_cdf(1 - r / EVERYONE)) for r in near]
    scores = SampleScores(sample_of(managers), scoreboard(demo_snapshot(IN_PLAY), 17))
    scores.net_points = [gains.inv_cdf((n + 0.5) / 200) for n in range(200)]

    share = 1 - rank / EVERYONE
    exact = (totals + gains).inv_cdf(share) - totals.inv_cdf(share)
    assert scores.estimate_score_to_hold(rank).mean == pytest.approx(exact, abs=0.1)


def test_a_player_of_mine_whom_they_captain_is_still_a_threat():
    found = find_exposures({1: 1, 2: 2, 3: 1, 4: 0}, {1: 1.8, 2: 0.5, 3: 0.95, 4: 0.3, 5: 0.02})

    assert (list(found.threats), list(found.differentials)) == ([1, 4], [2])
