"""The tasks. Their subjects and their expected facts all come from the loaded data."""

from collections import Counter
from dataclasses import replace

from chat.evaluation.suite import clubs, conversations, guards, players, preferences, rules, squad
from chat.evaluation.suite.managers import manager_tasks
from chat.evaluation.task import Task
from chat.evaluation.world import World


async def build_suite(world: World, entry_id: int | None = None) -> list[Task]:
    """Those that make sense at this moment of the season. Like tasks are numbered."""
    subjects = (players, clubs, squad, rules, conversations, preferences, guards)
    tasks = [task for subject in subjects for task in subject.tasks(world)]
    if entry_id:
        tasks += [task async for task in manager_tasks(world, entry_id)]
    seen: Counter[str] = Counter()

    def numbered(task: Task) -> Task:
        seen[task.name] += 1
        return replace(task, name=f"{task.name}-{seen[task.name]}")

    return list(map(numbered, tasks))
