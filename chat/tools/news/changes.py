"""The changes that refreshes recorded, netted and put into words."""

from datetime import datetime
from typing import Any

from chat.tools.context import ToolContext
from chat.tools.fixture_format import local_time, pairing
from chat.tools.registry import ToolResult
from fpldata.game import Status
from fpldata.models import Change
from fpldata.rules.money import pounds
from fpldata.snapshot import grouped

Kind = Change.Kind
DUTIES = {"penalty_order": "penalties", "free_kick_order": "free kicks", "corner_order": "corners"}


class Difference(ToolResult):
    name: str
    club: str | None = None
    kind: str
    was: str | None
    now: str
    seen_at: str


def collapse_changes(changes: list[Change]) -> list[Change]:
    """One for each subject and kind, newest first. What changed and changed back is dropped."""
    runs = grouped(changes, lambda c: (c.kind, c.player_id, c.fixture_id, c.gameweek)).values()
    for run in runs:
        run[-1].before = run[0].before
    latest = (run[-1] for run in runs if differs(run[-1]))
    return sorted(latest, key=lambda change: change.at, reverse=True)


def differs(change: Change) -> bool:
    if change.kind == Kind.FLAG:  # A player who has recovered is at 100%, not back to none.
        return flag_words(change.before) != flag_words(change.after)
    return bool(change.before != change.after)


def difference(ctx: ToolContext, change: Change) -> Difference | None:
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
    return Difference(
        name=name,
        club=club,
        kind=change.kind,
        was=words(ctx, change.kind, change.before) if change.before else None,
        now=words(ctx, change.kind, change.after),
        seen_at=local_time(ctx, change.at),
    )


def words(ctx: ToolContext, kind: str, values: dict[str, Any]) -> str:
    match kind:
        case Kind.FLAG:
            return flag_words(values)
        case Kind.NEWS:
            return str(values["news"] or "no news")
        case Kind.PRICE | Kind.NEW_PLAYER:
            return pounds(values["price_tenths"])
        case Kind.CLUB:
            return ctx.snapshot.clubs[values["club_id"]].name
        case Kind.SET_PIECES:
            duties = (f"{duty} #{values[name]}" for name, duty in DUTIES.items() if values[name])
            return ", ".join(duties) or "none"
        case Kind.FIXTURE if not values["gameweek"]:
            return "postponed"
        case Kind.FIXTURE:
            return f"GW{values['gameweek']}, {time_words(ctx, values['kickoff'])}"
    return time_words(ctx, values["deadline"])


def flag_words(values: dict[str, Any]) -> str:
    status = values["status"]
    return str(status if status == Status.AVAILABLE else values["news"] or status)


def time_words(ctx: ToolContext, stored: str | None) -> str:
    return local_time(ctx, datetime.fromisoformat(stored)) if stored else "time to be set"
