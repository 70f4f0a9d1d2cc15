"""Which gameweek a live answer is about, and what must be said of its figures."""

from chat.tools.context import ToolContext
from chat.tools.fixture_format import gameweek_numbered, join_notes, local_time
from chat.tools.freshness import lag_caveat
from chat.tools.registry import ToolError, ToolResult
from fpldata.stats.gameweeks import GameweekStage
from fpldata.stats.scoreboard import Scoreboard, scoreboard

PROVISIONAL = "Provisional: bonus and substitutions are counted as they stand, and can change."


class LiveCardData(ToolResult):
    live: bool = False  # Whether the card keeps itself up to date.


def begun_board(ctx: ToolContext, gameweek: int | None) -> Scoreboard:
    return scoreboard(ctx.snapshot, require_begun(ctx, gameweek))


def require_begun(ctx: ToolContext, gameweek: int | None = None) -> int:
    """That gameweek, or the current one, if its deadline has passed."""
    current = ctx.snapshot.current_gameweek(ctx.now)
    number = gameweek or (current.id if current else min(ctx.snapshot.gameweeks))
    week = gameweek_numbered(ctx.snapshot, number)
    if week.deadline > ctx.now:
        deadline = local_time(ctx, week.deadline)
        raise ToolError(f"GW{week.id} has no points yet. Its deadline is {deadline}.")
    return week.id


def match_caveat(ctx: ToolContext, board: Scoreboard) -> str | None:
    provisional = board.stage in (GameweekStage.IN_PLAY, GameweekStage.PROVISIONAL)
    return join_notes(lag_caveat(ctx, board), PROVISIONAL if provisional else None)
