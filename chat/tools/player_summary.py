"""What every result says about a player. A tool's own row subclasses it and adds its figures."""

from typing import Any

from chat.tools.context import ToolContext
from chat.tools.registry import ToolResult
from fpldata.game import Player, Position
from fpldata.rules.money import millions
from fpldata.stats.flags import flag_label


class PlayerSummary(ToolResult):
    name: str
    club: str
    position: Position
    price: float
    flag: str | None = None
    in_your_squad: bool | None = None


def summary_fields(ctx: ToolContext, player: Player) -> dict[str, Any]:
    return {
        "name": player.name,
        "club": ctx.snapshot.club_of(player).short_name,
        "position": player.position,
        "price": millions(player.price_tenths),
        "flag": flag_label(player),
        "in_your_squad": player.id in ctx.owned_ids or None,
    }
