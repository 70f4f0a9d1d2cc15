"""Managers who use the page's socket as the page does, and keep a record of what they saw."""

import asyncio
import json
import re
import time
from dataclasses import dataclass, field
from itertools import count
from uuid import uuid4

import aiohttp

from tests.load.model import SERIALS, Model, deltas_in

TURN = re.compile(r'data-run="([^"]+)" data-key="([^"]+)" data-status="(\w+)"')
CHAT = re.compile(r'"#chat-([0-9a-f-]{36})"')
PLAIN_QUESTION = "How should I think about my options?"
TIMEOUT_SECONDS = 90
PAUSE_SECONDS = 1.0  # Before trying again.
_tags = count()


@dataclass
class Question:
    words: str = PLAIN_QUESTION
    tag: str = field(default_factory=lambda: f"q{next(_tags)}")
    key: str = field(default_factory=lambda: uuid4().hex)
    conversation: str | None = None
    run: str | None = None
    replaces: str | None = None
    asked_at: float = field(default_factory=time.monotonic)
    replied_at: float | None = None  # With the turn, or a refusal.
    first_word_at: float | None = None
    shown: int = 0
    delays: list[float] = field(default_factory=list)  # Of each delta, from model to manager.
    endings: dict[str, str] = field(default_factory=dict)  # The status of each run, by its id.
    refusals: list[str] = field(default_factory=list)
    is_whole: bool = False

    @property
    def text(self) -> str:
        return f"{self.words} (#{self.tag})"

    def show(self, frame: str, model: Model) -> None:
        now, reach = time.monotonic(), deltas_in(frame)
        self.replied_at = self.replied_at or now
        if reach > self.shown:
            self.delays += [now - at for at in model.written_at[self.tag][self.shown : reach]]
            self.first_word_at, self.shown = self.first_word_at or now, reach

    def finish(self, answer: str, model: Model) -> None:
        self.is_whole = re.findall("zq[a-z]{2}", answer) == SERIALS[: len(model.deltas)]


class Manager:
    def __init__(self, http: aiohttp.ClientSession, model: Model, session: str, urls: list[str]):
        self.http, self.model, self.session, self.urls = http, model, session, urls
        self.socket: aiohttp.ClientWebSocketResponse | None = None

    async def connect(self) -> None:
        """To the next web process in turn, as a proxy with no sticky routing would."""
        await self.close()
        url = self.urls[0]
        self.urls = [*self.urls[1:], url]
        cookie = {"Cookie": f"sessionid={self.session}"}
        self.socket = await self.http.ws_connect(f"{url}/ws/chat/", origin=url, headers=cookie)

    async def close(self) -> None:
        if self.socket:
            await self.socket.close()

    async def send(self, action: str, **fields: object) -> None:
        await self.socket.send_json({"action": action, **fields})

    async def ask(self, question: Question) -> None:
        ids = {name: getattr(question, name) for name in ("key", "conversation", "replaces")}
        await self.send("ask", question=question.text, **ids)

    async def hear(self, question: Question) -> str:
        """Take in a frame. Returns "live", "refused" or the status that the run ended with."""
        frame = await self.socket.receive_str(timeout=TIMEOUT_SECONDS)
        question.show(frame, self.model)
        if frame.startswith("{"):
            question.refusals.append(json.loads(frame)["refused"])
            return "refused"
        if "data-run" not in frame or (turn := TURN.search(frame))[2] != question.key:
            return "live"
        question.run, status = turn[1], turn[3]
        question.conversation = question.conversation or CHAT.search(frame)[1]
        if status != "live":
            question.endings[question.run] = status
            question.finish(frame, self.model)
            assert 'data-action="retry"' in frame
        return status

    async def hear_out(self, question: Question) -> str:
        while (status := await self.hear(question)) == "live":
            pass
        return status

    async def ask_once(self, question: Question) -> Question:
        await self.ask(question)
        await self.hear_out(question)
        return question

    async def insist(self, question: Question) -> Question:
        """Resend after a lost connection or a refusal, and press Retry after a bad ending."""
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while (status := await self._attempt(question)) != "done":
                if status not in ("refused", "disconnected"):
                    question.replaces, question.key, question.shown = question.run, uuid4().hex, 0
                await asyncio.sleep(PAUSE_SECONDS)
        return question

    async def _attempt(self, question: Question) -> str:
        try:
            if self.socket.closed:
                await self.connect()
            await self.ask(question)
            return await self.hear_out(question)
        except (aiohttp.ClientError, aiohttp.WSMessageTypeError, ConnectionError):
            await self.close()
            return "disconnected"


class BaselineManager:
    def __init__(self, http: aiohttp.ClientSession, model: Model, url: str) -> None:
        self.http, self.model, self.url = http, model, url

    async def ask_once(self, question: Question) -> Question:
        answer = ""
        async with self.http.get(f"{self.url}/chat", params={"question": question.text}) as reply:
            async for chunk in reply.content.iter_any():
                answer += chunk.decode()
                question.show(answer, self.model)
        question.finish(answer, self.model)
        return question


def client() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0, force_close=True))


async def rush(managers: list, seconds: float, rounds: int = 1, **asked: str) -> list[Question]:
    """They start evenly over `seconds`, and each asks again as soon as it is answered."""

    async def take_part(manager: Manager, wait_seconds: float) -> list[Question]:
        await asyncio.sleep(wait_seconds)
        return [await manager.ask_once(Question(**asked)) for _ in range(rounds)]

    parts = (take_part(m, seconds * n / len(managers)) for n, m in enumerate(managers))
    return [question for part in await asyncio.gather(*parts) for question in part]
