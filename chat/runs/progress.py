"""A run as it stands in the process that is answering it."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace

from django.utils import timezone

from chat.agent.events import Event, Notice, Text, ToolCallEvent
from chat.models import AgentRun
from chat.tools.calls import Call

# Words are shown in batches: a frame costs far more than a word, and the eye can't tell.
FRAME_SECONDS = 0.05


class Progress:
    """Folds events into the run, and wakes those who watch it.

    Watchers get states, not events, so one that is slow or late skips to the present.
    """

    def __init__(self, run: AgentRun) -> None:
        self.run = run
        self._calls: dict[str, Call] = {}
        self._loop = asyncio.get_running_loop()
        self._changed = asyncio.Event()
        self._next_frame_at = 0.0
        self._frame_due = False

    def record(self, event: Event) -> None:
        match event:
            case Text(delta):
                self._add_text(delta)
            case ToolCallEvent(call):
                self._set_call(call)
            case Notice(text):
                self.run.notice = text

    def report(self, tool: str, progress: float) -> None:
        for call in [each for each in self._calls.values() if not each.finished]:
            if call.name == tool:
                self._set_call(replace(call, progress=progress))

    def _add_text(self, delta: str) -> None:
        self.run.answer += delta.replace("\0", "")  # Postgres cannot store it.
        if self._frame_due:
            return
        if self.run.first_token_ms is None:
            self.run.first_token_ms = self._elapsed_ms()
        if self._loop.time() >= self._next_frame_at:
            self._show_text()
        else:
            self._frame_due = True
            self._loop.call_at(self._next_frame_at, self._show_text)

    def _show_text(self) -> None:
        self._frame_due = False
        self._next_frame_at = self._loop.time() + FRAME_SECONDS
        self.wake()

    def _set_call(self, call: Call) -> None:
        if call.result is not None and self.run.first_card_ms is None:
            self.run.first_card_ms = self._elapsed_ms()
        self._calls[call.id] = call
        # A new list each time, so that a watcher can tell by identity that nothing has changed.
        self.run.trace = [vars(call) for call in self._calls.values()]
        self.wake()

    def _elapsed_ms(self) -> int:
        return max(0, round((timezone.now() - self.run.created_at).total_seconds() * 1000))

    def abandon_calls(self) -> None:
        for call in [call for call in self._calls.values() if not call.finished]:
            self._set_call(replace(call, fault="refused", error="This look-up was cut short."))

    def wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def watch(self) -> AsyncIterator[AgentRun]:
        while self.run.is_live:
            changed = self._changed
            yield self.run
            await changed.wait()
        yield self.run
