"""On any data, each task is passed by its reference answer and failed by plausible wrong ones."""

from functools import cache

import pytest

from chat.evaluation.answer import GradedAnswer
from chat.evaluation.checks import invents_nobody
from chat.evaluation.suite import build_suite
from chat.evaluation.world import World
from chat.tools.calls import Call
from fpldata.rules.squads import squad_violations
from tests.evaluation.models import spoilt
from tests.plugins.forecast import projected
from tests.plugins.recordings import RECORDINGS

pytestmark = pytest.mark.slow

every_season = pytest.mark.parametrize("name", ["demo", *RECORDINGS])


@cache
def world_of(name):
    return World(*projected(name))


def faults(world, step, text):
    """As if a look-up had returned all that the reference answer says."""
    looked_up = Call("look_up", result={"said": step.reference})
    answer = GradedAnswer(text, world.snapshot, [step.question], [looked_up])
    return [fault for check in (*step.checks, invents_nobody) if (fault := check(answer))]


@every_season
async def test_sixty_or_more_tasks_tell_a_right_answer_from_a_wrong_one(name):
    world = world_of(name)
    suite = await build_suite(world)
    assert len({task.name for task in suite}) == len(suite) >= 60
    assert not squad_violations(world.snapshot.rules, world.owned)
    for task in suite:
        for step in task.steps:
            assert not faults(world, step, step.reference), (task.name, step.reference)
            wrong = spoilt(world, step.reference)
            assert faults(world, step, wrong), (task.name, wrong)
            assert faults(world, step, "**It depends.** Wait for news."), task.name


async def test_the_expected_facts_follow_the_data():
    suites = [await build_suite(world_of(name)) for name in RECORDINGS[:2]]
    points = [next(t for t in suite if t.name == "players/points-1") for suite in suites]
    assert points[0].steps[0].reference != points[1].steps[0].reference
