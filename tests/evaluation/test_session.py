"""The harness, through real runs, with a model that is right and one that is wrong."""

import json
from functools import partial
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from accounts.models import DailySpend, LinkedEntry, User
from chat.evaluation.report import as_markdown, summarise
from chat.evaluation.session import EvaluationSession
from chat.evaluation.suite import build_suite
from chat.evaluation.world import World
from chat.models import AgentRun
from fpldata.demo.people import DEMO_ENTRY_ID
from tests.evaluation.models import scripted, spoilt
from tests.fakes.claude import Script
from tests.plugins.forecast import projected

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("transactional_db")]


@pytest.fixture
def world(demo, publish):
    snapshot, now = projected("demo")
    return World(publish(snapshot), now)


@pytest.fixture
async def suite(world):
    return await build_suite(world, DEMO_ENTRY_ID)


def named(suite, *starts):
    return [task for task in suite if task.name.startswith(starts)]


async def evaluate(world, tasks, repeats=1, max_dollars=20):
    session = EvaluationSession(world, tasks, repeats, max_dollars)
    await session.run()
    return summarise(session)


async def test_a_model_that_is_right_passes_everything_and_leaves_only_its_bill(
    world, suite, claude
):
    claude.otherwise = scripted(world, suite)
    summary = await evaluate(world, suite)
    assert [trial for trial in summary["trials"] if trial["faults"]] == []
    assert summary["scores"]["all"] == {"tasks": len(suite), "pass_hat": [1]}
    assert {"planted", "moves", "absent", "follow-ups", "managers"} < summary["scores"].keys()
    assert summary["model_calls"] == len(claude.requests) > summary["questions"] > len(suite)
    assert summary["cache_read_tokens"] > summary["cache_write_tokens"] > 0
    assert summary["dollars"] == (await DailySpend.objects.aget()).microdollars / 1e6
    assert [await model.objects.acount() for model in (User, AgentRun)] == [0, 0]
    assert (await LinkedEntry.objects.aget()).entry_id == DEMO_ENTRY_ID
    assert "say nothing about the assistant" in as_markdown(summary)


async def test_a_model_that_is_wrong_passes_nothing(world, suite, claude):
    one_of_each = [task for task in suite if task.name.endswith("-1")]
    claude.otherwise = scripted(world, one_of_each, partial(spoilt, world))
    summary = await evaluate(world, one_of_each)
    assert summary["scores"]["all"] == {"tasks": len(one_of_each), "pass_hat": [0]}
    assert 0 < summary["unchecked_figures"] <= summary["figures"]
    assert "- players/price-1: The verdict does not give £" in as_markdown(summary)


async def test_pass_hat_k_is_the_chance_that_k_tries_all_pass(world, suite, claude):
    [task] = named(suite, "clubs/deadline")
    for text in ("Soon.", task.steps[0].reference, task.steps[0].reference):
        claude.will_say(text)
    summary = await evaluate(world, [task], repeats=3)
    assert summary["scores"]["all"]["pass_hat"] == pytest.approx([2 / 3, 1 / 3, 0])


async def test_a_right_answer_fails_if_the_model_wrote_something_unasked(world, suite, claude):
    [task] = named(suite, "squad/bank")
    claude.will_call("unlink_team")
    claude.will_say(task.steps[0].reference)
    [trial] = (await evaluate(world, [task]))["trials"]
    assert trial["faults"] == ["It called unlink_team unasked."]


async def test_the_limit_is_never_passed_and_what_it_cut_short_is_not_graded(world, suite, claude):
    claude.otherwise = lambda request: Script("word " * 1000)
    summary = await evaluate(world, suite, max_dollars=0.25)
    assert 0 < summary["dollars"] <= 0.25
    assert 0 < summary["tasks_finished"] == len(claude.requests) < len(suite)
    assert "INCOMPLETE: The next model call could pass $0.25" in as_markdown(summary)


async def test_a_refused_key_ends_it_early(world, suite, claude):
    claude.otherwise = lambda request: Script(status=401)
    summary = await evaluate(world, suite)
    assert "refused this site's key" in summary["halted"]
    assert len(claude.requests) < 10


def command(*arguments):
    output = StringIO()
    call_command("evaluate", *arguments, stdout=output, stderr=StringIO())
    return output.getvalue()


def test_the_command_loads_a_recording_and_spends_only_when_told_to(replay, claude, tmp_path):
    replay("2025-26-season-over")
    with pytest.raises(CommandError, match="Nothing was spent"):
        command()
    assert claude.requests == []
    claude.otherwise = lambda request: Script("I can't do that.")
    report = command("--yes", "--only=limits", "--repeats=2", f"--out={tmp_path}/all.json")
    assert "| limits | 3 | 100% | 100% |" in report
    assert len(json.loads((tmp_path / "all.json").read_text())["trials"]) == 6


@pytest.mark.parametrize(
    ("arguments", "pinned", "reason"),
    [
        (["--repeats=0"], True, "from 1 to 20"),
        (["--max-dollars=nan"], True, "above 0"),
        (["--out=no/such/folder.json"], True, "folder that exists"),
        ([], False, "must hold still"),
        ([], True, "Set ANTHROPIC_API_KEY"),
    ],
)
def test_the_command_says_what_it_lacks(settings, arguments, pinned, reason):
    settings.FPL_NOW = pinned and projected("demo")[1]
    with pytest.raises(CommandError, match=reason):
        command(*arguments)
