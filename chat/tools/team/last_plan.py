"""The plan that "save that" means. A plan's card carries it, ready to be stored."""

from itertools import chain

import msgspec

from accounts.team.plans import PlanRecord
from chat.tools.context import ToolContext


def find_last_plan(ctx: ToolContext) -> PlanRecord | None:
    """The last one shown in this chat; None outside a chat. It may query the database."""
    results = chain(reversed(ctx.shown_results), ctx.load_earlier_results())
    record = next(filter(None, (each.get("card", {}).get("record") for each in results)), None)
    return msgspec.convert(record, PlanRecord, str_keys=True) if record else None
