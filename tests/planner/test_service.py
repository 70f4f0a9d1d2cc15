"""The services in process, as a replay calls them: with no chat, database, Redis or worker."""

import asyncio
import subprocess
import sys

import pytest

from fpldata.errors import GameError
from fpldata.game import Chip, Position
from fpldata.managers.squad import Team
from fpldata.planner.chip_timing import time_chip
from fpldata.planner.deadline import advise_deadline
from fpldata.planner.request import PlannedChip, PlanRequest
from fpldata.planner.service import Planner
from fpldata.rules.transfers import after_deadline
from tests.planner.toy import Toy


def planner_of(toy):
    return Planner(toy.forecast(), Team(squad=toy.squad))


def test_following_the_deadline_advice_carries_a_team_through_the_weeks():
    toy = Toy()
    stars = [toy.add(Position.MID, 6), toy.add(Position.FWD, 4)]
    followed = []
    for _ in range(2):
        planned = asyncio.run(advise_deadline(planner_of(toy)))
        followed.append((list(planned.swaps.values()), planned.lineup.lineup.captain_id))
        assert planned.team.squad.hit == 0
        toy.squad = after_deadline(toy.snapshot().rules, planned.team.squad, toy.start_year)
    assert followed == [([stars[0]], stars[0]), ([stars[1]], stars[0])]


def test_the_team_after_the_advice_has_the_chip_that_was_asked_for():
    request = PlanRequest(chips=(PlannedChip(chip=Chip.BENCH_BOOST, gameweek=10),))
    planned = asyncio.run(advise_deadline(planner_of(Toy()), request))
    assert planned.team.squad.chip == Chip.BENCH_BOOST
    assert planned.lineup.points == pytest.approx(16 * 3, abs=0.5)


def test_a_triple_captain_gains_the_captains_points_and_waits_for_his_best_week():
    toy = Toy(gameweek=16)
    toy.points[13] = [5, 11, 5, 5]
    timing = asyncio.run(time_chip(planner_of(toy), Chip.TRIPLE_CAPTAIN, horizon=4))
    assert [trial.gain for trial in timing.trials] == pytest.approx([5, 11, 5, 5], abs=0.01)
    assert (timing.best_gameweek, timing.near_tie) == (17, False)


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        (PlanRequest(keep_ids=(8,), ban_ids=(8,)), "“keep P8” and “no P8” together"),
        (PlanRequest(chips=(PlannedChip(chip=Chip.WILDCARD, gameweek=3),)), "GW3 is out of reach"),
    ],
)
def test_a_refusal_is_a_game_error_in_the_games_words(asked, words):
    toy = Toy()
    toy.add(Position.MID, 3)
    with pytest.raises(GameError, match=words):
        asyncio.run(planner_of(toy).plan(asked))


@pytest.mark.slow
def test_the_services_load_neither_chat_nor_the_queue():
    script = (
        "import sys, fpldata.planner.deadline, fpldata.planner.drafts, fpldata.planner.comparison,"
        " fpldata.advice.captains; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
    assert not {b"chat", b"accounts", b"fpldata.jobs"} & set(loaded.stdout.split())
