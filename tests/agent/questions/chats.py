"""Asking the real agent, with a scripted model that keeps its requests and no FPL to be had."""

import re
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from uuid import uuid4

from accounts.models import User
from chat.agent.events import ToolCallEvent
from chat.agent.loop import Agent
from chat.agent.turn import ChatHistory, Turn
from chat.tools.calls import Call, call_tool
from chat.tools.context import ToolContext
from fpldata.names import find_player
from tests.agent.questions.cases import Case, QuestionSet, texts_in, unmet
from tests.fakes.claude import Claude
from tests.plugins.forecast import projected

BYTES_PER_TOKEN = 3  # Dense JSON; prose has about four.


@dataclass(frozen=True)
class Outcome:
    case: Case
    unmet: list[str]
    tokens: int
    milliseconds: float
    calls: list[Call]

    @property
    def one_call(self) -> bool:
        return not (self.unmet or self.case.then)


async def outcomes(questions: QuestionSet, claude: Claude) -> AsyncIterator[Outcome]:
    ctx, history = None, ChatHistory()
    for case in questions.cases:
        if ctx is None or not case.text.startswith(">"):
            ctx, history = await new_manager(questions, case.owns), ChatHistory()
        outcome, history = await ask(ctx, history, case, claude)
        yield outcome


async def new_manager(questions: QuestionSet, owns: list[str]) -> ToolContext:
    snapshot, now = projected(questions.recording)
    ctx = ToolContext(snapshot, await User.objects.acreate(email=f"{uuid4()}@example.com"), now)
    squad = list(questions.squad)
    for name in owns:
        positions = [find_player(snapshot, each).match.position for each in squad]
        squad[positions.index(find_player(snapshot, name).match.position) + 2] = name
    said = {"squad": ", ".join(squad), "bank": 1.0, "free_transfers": 1}
    saved = await call_tool(ctx, Call("correct_squad", said))
    assert len(ctx.owned_ids) == 15, saved.text
    return ctx


async def ask(
    ctx: ToolContext, history: ChatHistory, case: Case, claude: Claude
) -> tuple[Outcome, ChatHistory]:
    claude.reset()
    claude.will_say("An answer.")
    turn, calls = Turn(case.text.removeprefix("> "), []), {}
    started = finished = time.perf_counter()
    async for event in Agent(ctx, history, turn).answer():
        if isinstance(event, ToolCallEvent):
            calls[event.call.id], finished = event.call, time.perf_counter()
    (request,) = claude.requests
    added = "".join(re.findall("<lookup>.*", "".join(texts_in(request["messages"][-1]))))
    tokens, made = len(added.encode()) // BYTES_PER_TOKEN, list(calls.values())
    outcome = Outcome(case, unmet(case, request), tokens, 1000 * (finished - started), made)
    seen = history.calls + [call for call in made if call.result]
    return outcome, ChatHistory(history.messages + turn.transcript(), seen)
