"""Every tool and command, at every moment that we have, for a user with a team and without."""

import re
from dataclasses import replace

import pytest

from chat.evaluation.world import World
from chat.tools.calls import call_tool, compact_json
from chat.tools.registry import all_tools
from fpldata.connections import db_sync_to_async
from fpldata.demo import calendar
from fpldata.demo.people import DEMO_ENTRY_ID
from fpldata.jobs import JobRunner
from tests.needs import shared_path
from tests.plugins.demo import demo_snapshot
from tests.plugins.forecast import with_forecast
from tests.plugins.recordings import RECORDINGS, recorded
from tests.plugins.tools import card_html
from tests.plugins.top_managers import publish_demo_sample
from tests.sweep.calls import Samples, every_call

DEMO_MOMENTS = ["BEFORE_DEADLINE", "IN_PLAY", "DOUBLE_IN_PLAY"]  # Recordings have the others.
MOMENTS = [*RECORDINGS, *DEMO_MOMENTS]
MAX_RESULT_CHARACTERS = 12_000
# A sweep makes a tool's first calls and one in so many of the rest, each starting at another.
FIRST_CALLS, STRIDE = 2, 7
# What a missing or broken value leaves behind. "Hit None" and "per £m" are meant.
LEAKED = re.compile(r"\b(nan|NaN|inf|Infinity)\b|-0\.0\b|£(-|None)|GWNone|None(%| xP| pts)|{[{%]")


@pytest.fixture(params=MOMENTS)
def moment(request, replay, demo_at):
    """A season with its forecast, the time, and the id of a team that FPL has then."""
    if request.param in DEMO_MOMENTS:
        demo_at(now := getattr(calendar, request.param))
        publish_demo_sample(now)
        return with_forecast(demo_snapshot(now), now), now, DEMO_ENTRY_ID
    replay(request.param)
    snapshot, now = recorded(request.param)
    entries = sorted(shared_path(f"recordings/{request.param}").glob("entry/*.json.gz"))
    entry_id = int(entries[0].name.partition(".")[0]) if entries else None
    return with_forecast(snapshot, now), now, entry_id


@pytest.fixture(autouse=True)
def jobs_run(monkeypatch):
    """Grows with each job that is sent to a worker, which is how the sweep knows a costly tool."""
    jobs, run = [], JobRunner.run

    def run_and_note(runner, job, *args, **kwargs):
        jobs.append(job)
        return run(runner, job, *args, **kwargs)

    monkeypatch.setattr(JobRunner, "run", run_and_note)
    return jobs


def sample_of(calls, share):
    """A slice of the distinct calls."""
    distinct = list({(call.name, compact_json(call.arguments)): call for call in calls}.values())
    chosen = distinct[:FIRST_CALLS] + distinct[FIRST_CALLS:][share]
    return [with_short_horizon(call) for call in chosen]


def with_short_horizon(call):
    """Two gameweeks unless it names a number, as a solve's cost grows fast with them."""
    takes_one = "horizon" in all_tools()[call.name].arguments.model_fields
    return replace(call, arguments={"horizon": 2} | call.arguments) if takes_one else call


def faults_of(call):
    if call.fault:
        return [] if call.fault == "refused" else [f"{call.fault}: {call.error}"]
    shown = re.sub("<[^>]*>", "", card_html(call)).strip()
    faults = [
        f"shows {found[0]!r}" for text in (shown, call.text) if (found := LEAKED.search(text))
    ]
    if len(call.text) > MAX_RESULT_CHARACTERS:
        faults.append(f"has {len(call.text)} characters")
    return faults if shown else [*faults, "has an empty card"]


async def swept(manager, user, moment, linked, share, jobs_run):
    """The finished calls, by what asked for them. What one writes, the next does not see."""
    snapshot, now, entry_id = moment
    ctx = (await manager(snapshot, now, user, entry_id if linked else None)).ctx
    kept = [correction.pk for correction in ctx.team_state.corrections]
    samples = Samples(ctx, entry_id or 1, World(snapshot, now).owned)
    finished = {}
    for asker, calls in every_call(samples).items():
        finished[asker] = []
        jobs_run.clear()
        for call in sample_of(calls, share):
            finished[asker].append(await call_tool(ctx, call))
            if all_tools()[call.name].writes:
                await db_sync_to_async(forget)(user, kept)
                await ctx.reload()
            if jobs_run:  # One solve for each tool or command is all that we can afford.
                break
    return finished


def forget(user, kept):
    user.corrections.exclude(pk__in=kept).delete()
    user.corrections.update(undone_in=None)


def true_reasons(moment, linked, is_recording):
    """Words of the refusals that this moment and this user can account for."""
    snapshot, now, entry_id = moment
    holds = {
        "already undone": True,  # What one call writes, the next does not see.
        "No team is linked": not (linked and entry_id),
        "last deadline (of .* )?has passed": snapshot.next_gameweek(now) is None,
        "no points yet|has not begun|FPL hides": snapshot.current_gameweek(now) is None,
        "yet to finish a gameweek": not any(week.finished for week in snapshot.gameweeks.values()),
        # A recording has the pages of only some teams and leagues, and not the overall league's.
        "top managers (have not been read|until)": is_recording,
        "FPL (did not give|gives no)|There is no (team|league)": is_recording,
    }
    return re.compile("|".join(words for words, is_true in holds.items() if is_true))


def refused_without_reason(finished, reasons):
    """Each tool and command must give a result, unless there is a true reason that it cannot."""
    return {
        asker: [call.error for call in calls]
        for asker, calls in finished.items()
        if not any(call.result or reasons.search(call.error) for call in calls)
    }


def assert_sound(finished):
    calls = [call for each in finished.values() for call in each]
    assert [f"{c.name}({c.arguments}) {fault}" for c in calls for fault in faults_of(c)] == []
    assert {call.name for call in calls} == all_tools().keys()


@pytest.mark.usefixtures("solver")
async def test_each_answers_or_advises_with_a_card_and_a_capped_result(
    manager, alice, stranger, moment, request, jobs_run
):
    place = MOMENTS.index(request.node.callspec.params["moment"])
    for user, linked in [(alice, True), (stranger, False)]:
        share = slice((place + linked) % STRIDE, None, STRIDE)
        finished = await swept(manager, user, moment, linked, share, jobs_run)
        assert_sound(finished)
        reasons = true_reasons(moment, linked, is_recording=MOMENTS[place] in RECORDINGS)
        assert refused_without_reason(finished, reasons) == {}


@pytest.mark.usefixtures("solver")
@pytest.mark.parametrize("moment", ["BEFORE_DEADLINE"], indirect=True)
async def test_the_whole_sweep_gets_a_result_from_each_and_not_only_refusals(
    manager, alice, moment, jobs_run
):
    assert_sound(finished := await swept(manager, alice, moment, True, slice(None), jobs_run))
    barren = [asker for asker, calls in finished.items() if not any(call.result for call in calls)]
    assert barren == ["/redo"]  # Nothing stands undone.
