"""One try at a task: a throwaway user asks through the same runs as anybody else."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from secrets import randbelow
from uuid import uuid4

from django.utils import timezone
from msgspec.structs import replace

from accounts.budget import NEW_ACCOUNT_AGE
from accounts.models import LinkedEntry, User
from accounts.team.corrections import TeamLink
from accounts.team.store import CorrectionStore
from accounts.team.sync import store_entry
from chat.evaluation.answer import GradedAnswer
from chat.evaluation.checks import invents_nobody
from chat.evaluation.task import Step, Task
from chat.evaluation.world import World
from chat.models import AgentRun, RunStatus
from chat.runs.follow import finished
from chat.runs.start import ask
from fpldata.connections import db_sync_to_async
from fpldata.managers.squad import MAX_ENTRY_ID, Team

EMAIL_DOMAIN = "evaluation.invalid"
# Made-up teams take ids from the very top, which FPL's have never come near.
SPARE_IDS = 10_000_000


@dataclass
class TaskTrial:
    task: Task
    runs: list[AgentRun] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # Of the last run: a fault ends the trial.

    @property
    def passed(self) -> bool:
        return not self.faults


async def try_task(world: World, task: Task) -> TaskTrial:
    trial = TaskTrial(task)
    async with throwaway_user(world, task.team) as user:
        for step in task.steps:
            conversation_id = trial.runs[0].conversation_id if trial.runs else None
            run = await ask(user, step.question, conversation_id=conversation_id)
            trial.runs.append(await finished(run))
            if faults := grade(world, step, trial.runs):
                trial.faults = faults
                break
    return trial


def grade(world: World, step: Step, runs: Sequence[AgentRun]) -> list[str]:
    run = runs[-1]
    if run.status != RunStatus.DONE or not run.answer.strip():
        return [f"No answer. {run.notice}"]
    calls = [call for each in runs for call in each.calls]
    answer = GradedAnswer(run.answer, world.snapshot, [each.question for each in runs], calls)
    faults = [check(answer) for check in (*step.checks, invents_nobody)]
    if not step.may_write:
        faults += [f"It called {call.name} unasked." for call in run.calls if call.writes]
    return [fault for fault in faults if fault]


@asynccontextmanager
async def throwaway_user(world: World, team: int | Team | None) -> AsyncIterator[User]:
    # Not a new account, which would have only a share of what the evaluation may spend.
    user = await db_sync_to_async(User.objects.create_user)(
        f"{uuid4().hex}@{EMAIL_DOMAIN}", date_joined=timezone.now() - NEW_ACCOUNT_AGE
    )
    writer, made_up = CorrectionStore(user, world.snapshot, world.now), None
    try:
        if isinstance(team, Team):
            made_up = await store_made_up_team(world, team)
            await writer.record(made_up, [TeamLink(team.name)])
        elif team:
            await writer.link(team)
        yield user
    finally:
        await db_sync_to_async(user.delete)()
        if made_up:
            await db_sync_to_async(made_up.delete)()


async def store_made_up_team(world: World, team: Team) -> LinkedEntry:
    """Stored as a team already read for this deadline is, so FPL is not asked for its squad."""
    entry_id = MAX_ENTRY_ID - randbelow(SPARE_IDS)
    known = await db_sync_to_async(LinkedEntry.objects.create)(
        season=world.snapshot.season.start_year, entry_id=entry_id, name=team.name
    )
    await store_entry(known, replace(team, entry_id=entry_id))
    return known
