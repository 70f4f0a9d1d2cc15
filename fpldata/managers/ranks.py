"""A team's overall rank through the season."""

from msgspec.structs import replace

from fpldata.api.managers import Entry, EntryGameweek, EntryHistory
from fpldata.managers.client import ManagerClient
from fpldata.snapshot import Snapshot


def ranked_weeks(snapshot: Snapshot, owner: Entry, history: EntryHistory) -> list[EntryGameweek]:
    """While a week is open, the team's own page is ahead of its history."""
    weeks = list(history.weeks)
    if weeks and is_open(snapshot, weeks[-1]) and owner.gameweek_rank:
        weeks[-1] = replace(
            weeks[-1],
            points=owner.gameweek_points or 0,
            total_points=owner.total_points or 0,
            overall_rank=owner.overall_rank,
            rank=owner.gameweek_rank,
        )
    return [
        week for week in weeks if week.overall_rank and (week.rank or not is_open(snapshot, week))
    ]


def is_open(snapshot: Snapshot, week: EntryGameweek) -> bool:
    known = snapshot.gameweeks.get(week.gameweek)
    return known is not None and not known.checked


async def fetch_rank_before(client: ManagerClient, entry_id: int, gameweek: int) -> int | None:
    """The overall rank with which a team went into that gameweek."""
    history = await client.history(entry_id)
    weeks = history.weeks if history else ()
    return next((week.overall_rank for week in weeks if week.gameweek == gameweek - 1), None)
