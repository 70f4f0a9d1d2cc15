"""Importing the model's SDK on a thread, after start-up, and only on a site that has a model.

It takes as long to import as Django and the site together, and a fifth of a web process's memory.
So nothing that a web process loads may import `chat.agent.claude` before awaiting `load_sdk`.
"""

import asyncio
from importlib import import_module
from types import ModuleType

from fpldata.connections import per_loop


@per_loop
def start_import() -> asyncio.Task[ModuleType]:
    return asyncio.create_task(asyncio.to_thread(import_module, "chat.agent.claude"))


async def load_sdk() -> None:
    await asyncio.shield(start_import())  # A question that is stopped must not cancel it for all.
