"""The look-ups that a question is likely to need, made before the model is asked.

They are guesses, from its names and a few words. The model ignores those that miss, and asks for
what is lacking. None of them waits for FPL or the solver.
"""

from collections.abc import Sequence

from chat.agent.lookahead.guesses import guesses_for
from chat.agent.lookahead.question import Question
from chat.tools.calls import Call, call_tool
from chat.tools.context import ToolContext
from chat.tools.team.linking import link_in_question

# Time passing is not news: each turn gives the model the time.
CLOCKS = {"data_age": "", "time_left": ""}


async def look_ahead(ctx: ToolContext, question: str, earlier: Sequence[Call]) -> list[Call]:
    """Calls to make and show, then finished ones for the model alone.

    `earlier` holds the finished calls that the model can still see.
    """
    # A bare link asks nothing: like /team, it is an instruction that only FPL can carry out.
    if linking := link_in_question(ctx, question):
        return linking
    guesses = guesses_for(Question(ctx, question, earlier))
    background = [await call_tool(ctx, call) for call in guesses if call.background]
    return [call for call in guesses if not call.background] + [
        call for call in background if call.result and is_new(call, earlier)
    ]


def is_new(call: Call, earlier: Sequence[Call]) -> bool:
    """Against the latest of its kind, since a squad may change and then change back."""
    same = (c for c in reversed(earlier) if (c.name, c.arguments) == (call.name, call.arguments))
    latest = next(same, None)
    return latest is None or latest.facts | CLOCKS != call.facts | CLOCKS
