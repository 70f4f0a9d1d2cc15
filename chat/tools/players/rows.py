"""What every list of players says about each of them, and about the season's totals."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from chat.tools.context import ToolContext
from chat.tools.registry import ToolResult
from fpldata.game import Player, Position, Status
from fpldata.names import find_position
from fpldata.snapshot import Snapshot
from fpldata.stats.players import season_of_totals, totals_are_last_seasons

PositionName = Annotated[
    Position, BeforeValidator(lambda given: find_position(str(given)) or given)
]


class PlayerRow(ToolResult):
    name: str
    club: str
    position: Position
    price: float
    flag: str | None = None
    in_your_squad: bool | None = None


def row_fields(ctx: ToolContext, player: Player) -> dict[str, Any]:
    return {
        "name": player.name,
        "club": ctx.snapshot.club_of(player).short_name,
        "position": player.position,
        "price": player.price_tenths / 10,
        "flag": flag_text(player),
        "in_your_squad": player.id in ctx.owned_ids or None,
    }


def flag_text(player: Player) -> str | None:
    if player.status is Status.DOUBTFUL and player.chance_of_playing is not None:
        return f"{player.chance_of_playing}%"
    return None if player.status is Status.AVAILABLE else str(player.status)


def percent(share: float | None) -> int | None:
    return None if share is None else round(100 * share)


def totals_caveat(snapshot: Snapshot) -> str | None:
    if not snapshot.derived(totals_are_last_seasons):
        return None
    return (
        f"No matches yet in {snapshot.name}, so nobody has form. Totals are last season's"
        f" ({season_of_totals(snapshot)}); prices and clubs are this season's."
    )
