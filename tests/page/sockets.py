"""The page's side of its socket, without a browser."""

import asyncio
import json
import re
from dataclasses import dataclass
from uuid import uuid4

from websockets.asyncio.client import ClientConnection

ENDED = re.compile(r'data-status="(?!live)')


@dataclass
class PageSocket:
    connection: ClientConnection
    session: str

    async def send(self, action, **fields):
        await self.connection.send(json.dumps({"action": action, **fields}, default=str))

    async def ask(self, question, **fields):
        await self.send("ask", question=question, **{"key": uuid4().hex} | fields)

    async def next(self):
        return await asyncio.wait_for(self.connection.recv(), 15)

    async def until(self, pattern):
        """The frames up to and including the first that matches."""
        frames = [await self.next()]
        while not re.search(pattern, frames[-1]):
            frames.append(await self.next())
        return frames

    async def to_the_end(self):
        return await self.until(ENDED)

    async def refusal(self):
        return json.loads(await self.next())["refused"]

    async def close_code(self):
        await asyncio.wait_for(self.connection.wait_closed(), 15)
        return self.connection.close_code
