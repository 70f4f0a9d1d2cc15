"""Two streams of events as one."""

import asyncio
from collections.abc import AsyncIterator
from typing import TypeVar

Item = TypeVar("Item")


async def interleave(*streams: AsyncIterator[Item]) -> AsyncIterator[Item]:
    """Items as they come. Each stream has one task, as its timeouts need, and waits for each of
    its items to be dealt with, as it would for a plain loop."""
    queue: asyncio.Queue[Item | asyncio.Task[None]] = asyncio.Queue()

    async def drain(stream: AsyncIterator[Item]) -> None:
        async for item in stream:
            queue.put_nowait(item)
            await queue.join()

    tasks = {asyncio.create_task(drain(stream)) for stream in streams}
    for task in tasks:
        task.add_done_callback(queue.put_nowait)
    try:
        while tasks:
            item = await queue.get()
            if isinstance(item, asyncio.Task):
                tasks.remove(item)
                item.result()
            else:
                yield item
            queue.task_done()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
