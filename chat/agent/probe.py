"""Trying the configured model as a real question would, for an operator who is setting it up."""

import time
from dataclasses import dataclass

from django.conf import settings

from chat.agent.claude import encode_request, request_reply
from chat.agent.events import RunFailed
from chat.agent.failures import explain_endless_thinking
from chat.agent.prompt import user_message
from chat.agent.turn import Turn
from chat.tools.calls import Call

QUESTION = "Call get_gameweek with no arguments. Then tell me the gameweek's number."
RESULT = {"gameweek": 27}
# No tokenizer packs our prompt so tightly, so a server that counts fewer tokens has cut it.
MAX_BYTES_PER_TOKEN = 6


@dataclass(frozen=True)
class ProbeResult:
    works: bool
    message: str  # If it does not work, what to mend.


async def probe_model() -> ProbeResult:
    """One tool round under the real instructions and tools, with a made-up result.

    It needs no database, runs no tool, and is not counted in the daily budgets.
    """
    if not settings.ANTHROPIC_API_KEY:
        return ProbeResult(
            False, "No model is set up. Set ANTHROPIC_API_KEY or FPLCHAT_LOCAL_MODEL_URL."
        )
    turn, started = Turn(QUESTION, [user_message(QUESTION)]), time.monotonic()
    try:
        await ask(turn, may_call_tools=True)
        if not (uses := turn.reply.tool_uses):
            return ProbeResult(
                False,
                "The model answered, but called no tool. Choose one that can (llama.cpp: --jinja).",
            )
        turn.calls = {use["id"]: Call(use["name"], result=RESULT) for use in uses}
        turn.close_round()
        await ask(turn, may_call_tools=False)
    except RunFailed as error:
        return ProbeResult(False, error.cause)
    if str(RESULT["gameweek"]) not in turn.reply.text:
        return ProbeResult(
            False, "The model called a tool, but ignored its result. Choose a larger one."
        )
    seconds = time.monotonic() - started
    return ProbeResult(True, f"{settings.ANTHROPIC_MODEL} made a tool round in {seconds:.1f} s.")


async def ask(turn: Turn, *, may_call_tools: bool) -> None:
    body, reply = encode_request(turn.messages, may_call_tools=may_call_tools), turn.reply
    async for _ in request_reply(body, reply):
        pass
    if reply.only_thought:
        raise explain_endless_thinking()
    read = sum(count for name, count in reply.usage.items() if name.endswith("input_tokens"))
    if 0 < read < len(body) / MAX_BYTES_PER_TOKEN:
        raise RunFailed(
            f"The server read only {read:,} tokens, so it seems to cut the prompt short. Give it a"
            " context of at least 32,768 tokens (Ollama: OLLAMA_CONTEXT_LENGTH=32768)."
        )
