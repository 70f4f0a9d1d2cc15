"""What opens a new chat: the deadline card, if we know the user's team, and questions to ask."""

from dataclasses import dataclass

import structlog
from asgiref.sync import async_to_sync

from accounts.limits import RateLimited, throttle
from accounts.models import User
from chat.tools.context import ToolContext
from chat.tools.deadline.card import DeadlineCard, deadline_card
from chat.web.page.starters import Suggestion, suggest_starters
from fpldata.snapshot import Snapshot

log = structlog.get_logger(__name__)


@dataclass(frozen=True)
class Welcome:
    opens_with_card: bool
    card: DeadlineCard | None  # None too while the squad is yet to come from FPL.
    has_team: bool
    needs_typing: bool  # The team is linked, but has had no deadline to make its picks public.
    starters: list[Suggestion]


def build_welcome(user: User, snapshot: Snapshot) -> Welcome:
    """From what we hold, so it waits for neither FPL nor the planner. The page fills those in."""
    ctx = ToolContext(snapshot, user)
    ctx.load()
    team_state = ctx.team_state
    team = team_state.own.team
    season_on, has_squad = team_state.gameweek in snapshot.gameweeks, bool(ctx.owned_ids)
    return Welcome(
        opens_with_card=season_on and (has_squad or not team_state.is_current),
        card=try_deadline_card(ctx) if season_on and has_squad else None,
        has_team=has_squad or team_state.linked is not None,
        needs_typing=season_on and not has_squad and team_state.linked is not None,
        starters=suggest_starters(ctx, team),
    )


def try_deadline_card(ctx: ToolContext) -> DeadlineCard | None:
    """As in any other call of a tool, the limit or a crash costs its card and not the page."""
    try:
        async_to_sync(throttle)(ctx.user, "tool calls")
        return deadline_card(ctx, ctx.team_state.own)
    except RateLimited:
        return None
    except Exception:
        log.exception("tool crashed", tool="get_deadline_card")
        return None
