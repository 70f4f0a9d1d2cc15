"""Asking the real agent, with no model or with a scripted one that keeps its requests."""

from dataclasses import dataclass, field
from uuid import uuid4

from accounts.models import User
from accounts.team.store import CorrectionStore
from chat.agent.events import Notice, ToolCallEvent
from chat.agent.loop import Agent
from chat.agent.turn import ChatHistory, Turn
from chat.commands.buttons import Offer
from chat.tools.calls import Call
from chat.tools.context import ToolContext
from tests.plugins.forecast import projected


@dataclass
class Answer:
    calls: list[Call]
    offers: list[Offer]
    notice: str

    @property
    def shown(self) -> list[Call]:
        """Cards, and refusals in their place."""
        return [call for call in self.calls if not call.background]


@dataclass
class Chat:
    ctx: ToolContext
    history: ChatHistory = field(default_factory=ChatHistory)

    async def ask(self, question: str) -> Answer:
        turn, calls, notice = Turn(question, []), {}, ""
        async for event in Agent(self.ctx, self.history, turn).answer():
            if isinstance(event, ToolCallEvent):
                calls[event.call.id] = event.call
            elif isinstance(event, Notice):
                notice = event.text
        seen = self.history.calls + [call for call in calls.values() if call.result]
        self.history = ChatHistory(self.history.messages + turn.transcript(), seen)
        return Answer(list(calls.values()), turn.offers, notice)


async def start_chat(recording: str, entry_id: int) -> Chat:
    """As a new user, who has linked that team."""
    snapshot, now = projected(recording)
    user = await User.objects.acreate(email=f"{uuid4()}@example.com")
    await CorrectionStore(user, snapshot, now).link(entry_id)
    ctx = ToolContext(snapshot, user, now)
    await ctx.reload()
    return Chat(ctx)
