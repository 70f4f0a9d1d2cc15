"""The look-ups that a question is sure to need, made before the model is asked."""

from collections.abc import Sequence

from chat.tools.calls import Call
from chat.tools.context import ToolContext
from fpldata.names.mentions import mentions_in


async def look_ahead(ctx: ToolContext, question: str, earlier: Sequence[Call]) -> list[Call]:
    """The calls to make. `earlier` holds the finished calls that the model can still see."""
    names = [mention.text for mention in mentions_in(ctx.snapshot, question, ctx.owned_ids).players]
    return [Call("get_players", {"names": names[:15]})] if names else []
