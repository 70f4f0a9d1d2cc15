"""The look-ups that a question is sure to need, made before the model is asked."""

from collections.abc import Sequence

from chat.tools.calls import Call
from chat.tools.context import ToolContext


async def look_ahead(ctx: ToolContext, question: str, earlier: Sequence[Call]) -> list[Call]:
    """The calls to make. `earlier` holds the finished calls that the model can still see."""
    return []
