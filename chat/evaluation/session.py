"""Every try at every task, a few at a time, until they are done or it is not worth going on."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from django.conf import settings
from django.test import override_settings
from django.utils import timezone

from accounts.budget import MICRODOLLARS, OverBudget
from accounts.models import DailySpend
from chat.evaluation.task import Task
from chat.evaluation.trial import TaskTrial, try_task
from chat.evaluation.world import World
from chat.models import RunStatus
from fpldata.connections import db_sync_to_async

CONCURRENT_TRIALS = 4
MAX_FAILED_RUNS_IN_A_ROW = 3
OUT_OF_MONEY = {str(OverBudget("This site's", only_reserved=held)) for held in (False, True)}


@dataclass
class EvaluationSession:
    world: World
    tasks: Sequence[Task]
    repeats: int
    max_dollars: float
    on_trial: Callable[[TaskTrial], None] = lambda trial: None
    trials: list[TaskTrial] = field(default_factory=list)
    cut_short: list[TaskTrial] = field(default_factory=list)  # By the limit, and so not graded.
    halted: str = ""  # Why some tries were not made.

    async def run(self) -> None:
        waiting = (task for task in self.tasks for _ in range(self.repeats))
        # Every model call sets its highest cost aside from the site's budget before it is made,
        # so lowering that budget for this process is a limit that no call can overshoot.
        ceiling = await db_sync_to_async(site_dollars_today)() + self.max_dollars
        with override_settings(SITE_DAILY_DOLLARS=min(ceiling, settings.SITE_DAILY_DOLLARS)):
            await self.work_through(islice(waiting, 1))  # Alone, to write the prompt's cache once.
            async with asyncio.TaskGroup() as group:
                for _ in range(CONCURRENT_TRIALS):
                    group.create_task(self.work_through(waiting))

    @property
    def dollars(self) -> float:
        runs = (run for trial in self.trials + self.cut_short for run in trial.runs)
        return sum(run.microdollars for run in runs) / MICRODOLLARS

    async def work_through(self, waiting: Iterator[Task]) -> None:
        while not self.halted and (task := next(waiting, None)):
            if self.dollars >= self.max_dollars:  # The site's budget starts afresh at midnight.
                self.halt_for_money()
            else:
                self.record(await try_task(self.world, task))

    def record(self, trial: TaskTrial) -> None:
        if trial.runs[-1].notice in OUT_OF_MONEY:
            self.cut_short.append(trial)
            self.halt_for_money()
            return
        self.trials.append(trial)
        self.on_trial(trial)
        latest = [each.runs[-1] for each in self.trials[-MAX_FAILED_RUNS_IN_A_ROW:]]
        if sum(run.status != RunStatus.DONE for run in latest) == MAX_FAILED_RUNS_IN_A_ROW:
            self.halted = f"{MAX_FAILED_RUNS_IN_A_ROW} runs in a row failed. {latest[-1].notice}"

    def halt_for_money(self) -> None:
        self.halted = (
            f"The next model call could pass ${self.max_dollars:.2f} (--max-dollars)"
            " or the site's daily budget."
        )


def site_dollars_today() -> float:
    spend = DailySpend.objects.filter(user=None, day=timezone.now().date()).first()
    return spend.microdollars / MICRODOLLARS if spend else 0.0
