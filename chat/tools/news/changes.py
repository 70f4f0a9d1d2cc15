"""The changes that refreshes recorded, put into words."""

from datetime import datetime
from typing import Any

from chat.tools.context import ToolContext
from chat.tools.fixture_format import local_time, pairing
from chat.tools.registry import ToolResult
from fpldata.changes import describe_stored_flag
from fpldata.models import Change
from fpldata.rules.money import pounds
from fpldata.stats.set_pieces import describe_duties

Kind = Change.Kind


class ChangeRow(ToolResult):
    name: str
    club: str | None = None
    kind: str
    was: str | None
    now: str
    seen_at: str


def change_row(ctx: ToolContext, change: Change) -> ChangeRow | None:
    """None if FPL no longer lists its subject."""
    snapshot, club = ctx.snapshot, None
    if player := snapshot.players.get(change.player_id or 0):
        name, club = player.name, snapshot.club_of(player).short_name
    elif fixture := snapshot.fixtures.get(change.fixture_id or 0):
        name = pairing(snapshot, fixture)
    elif change.gameweek:
        name = f"GW{change.gameweek}"
    else:
        return None
    return ChangeRow(
        name=name,
        club=club,
        kind=change.kind,
        was=describe_values(ctx, change.kind, change.before) if change.before else None,
        now=describe_values(ctx, change.kind, change.after),
        seen_at=local_time(ctx, change.at),
    )


def describe_values(ctx: ToolContext, kind: str, values: dict[str, Any]) -> str:
    match kind:
        case Kind.FLAG:
            return describe_stored_flag(values)
        case Kind.NEWS:
            return str(values["news"] or "no news")
        case Kind.PRICE | Kind.NEW_PLAYER:
            return pounds(values["price_tenths"])
        case Kind.CLUB:
            return ctx.snapshot.clubs[values["club_id"]].name
        case Kind.SET_PIECES:
            return describe_duties(values) or "none"
        case Kind.FIXTURE if not values["gameweek"]:
            return "postponed"
        case Kind.FIXTURE:
            return f"GW{values['gameweek']}, {describe_time(ctx, values['kickoff'])}"
    return describe_time(ctx, values["deadline"])


def describe_time(ctx: ToolContext, stored: str | None) -> str:
    return local_time(ctx, datetime.fromisoformat(stored)) if stored else "time to be set"
