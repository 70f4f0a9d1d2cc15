"""A manager's squad, money and chips, worked out from what FPL makes public."""

import asyncio
from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from fpldata.api.errors import FplError, FplMissing
from fpldata.api.managers import Entry, EntryGameweek, EntryHistory, Picks, Transfer
from fpldata.game import Chip, Player, Record, Rules
from fpldata.managers.client import ManagerClient, optional
from fpldata.rules.lineups import Lineup
from fpldata.rules.transfers import Squad, after_deadline
from fpldata.snapshot import Snapshot

MAX_ENTRY_ID = 99_999_999


class Team(Record, frozen=True, kw_only=True):
    """A squad, and whose it is. One that was typed, with no team linked, is nobody's."""

    squad: Squad
    lineup: Lineup | None = None  # As last picked.
    entry_id: int | None = None
    name: str = ""
    manager: str = ""
    picks_gameweek: int | None = None  # The last deadline whose picks we have seen.
    guessed_cost_ids: frozenset[int] = frozenset()  # Whose purchase price is an estimate.
    bank_guessed: bool = False
    stale_since: datetime | None = None  # If FPL is failing, when we last heard from it.


async def fetch_entry(client: ManagerClient, entry_id: int) -> Entry:
    entry = await client.entry(entry_id)
    if entry is None:
        raise FplMissing(
            f"There is no team with the id {entry_id} in the {client.snapshot.name} game."
            " Ids change each season. Yours is in the address of the Points page on FPL's site."
        )
    return entry


async def fetch_team(client: ManagerClient, entry_id: int) -> Team:
    """The team as the last public deadline left it: for the gameweek after that one."""
    current = client.ttl.gameweek
    entry, history, transfers, picks = await asyncio.gather(
        fetch_entry(client, entry_id),
        client.history(entry_id),
        client.transfers(entry_id),
        # Asked for early to save a round trip, before we know that they are the ones we need.
        optional(client.picks(entry_id, current)),
    )
    if picks and entry.first_gameweek == current:
        weeks, chips = [picks.week], {current: picks.chip} if picks.chip else {}
    else:
        weeks, chips = weeks_played(entry, history, transfers, client.known_gameweek)
    if not weeks:
        return unpicked_team(client.snapshot, entry)
    last = weeks[-1].gameweek
    if client.ttl.updating and transfers_lag(weeks[-1], chips, transfers or []):
        raise FplError("FPL is updating the game.")
    kept = await client.picks(entry_id, last - (chips.get(last) == Chip.FREE_HIT))
    if kept is None:
        raise FplError("FPL has not published this team's picks yet.")
    team = picked_team(client.snapshot, entry, weeks, chips, transfers or [], kept)
    return replace(team, stale_since=client.stale_since)


def weeks_played(
    entry: Entry, history: EntryHistory | None, transfers: list[Transfer] | None, through: int
) -> tuple[list[EntryGameweek], dict[int, Chip]]:
    if through < entry.first_gameweek:
        return [], {}
    if history is None or transfers is None:
        raise FplError("FPL did not give this team's history.")
    weeks = [week for week in history.weeks if entry.first_gameweek <= week.gameweek <= through]
    return weeks, {week: chip for week, chip in history.chips_played.items() if week <= through}


def transfers_lag(
    week: EntryGameweek, chips: dict[int, Chip], transfers: Sequence[Transfer]
) -> bool:
    """FPL updates page by page, and new picks with old transfers would give wrong prices."""
    made = week.transfers or chips.get(week.gameweek) == Chip.WILDCARD
    return bool(made) and not any(transfer.gameweek == week.gameweek for transfer in transfers)


def empty_squad(rules: Rules, gameweek: int, first_week: bool) -> Squad:
    return Squad(
        gameweek=gameweek,
        purchase_tenths={},
        bank_tenths=rules.budget_tenths,
        banked_transfers=0 if first_week else 1,
        first_week=first_week,
    )


def unpicked_team(snapshot: Snapshot, entry: Entry) -> Team:
    squad = empty_squad(snapshot.rules, entry.first_gameweek, first_week=True)
    return Team(squad=squad, entry_id=entry.id, name=entry.name, manager=entry.manager)


def picked_team(
    snapshot: Snapshot,
    entry: Entry,
    weeks: Sequence[EntryGameweek],
    chips: dict[int, Chip],
    transfers: Sequence[Transfer],
    picks: Picks,
) -> Team:
    first, last = weeks[0].gameweek, weeks[-1].gameweek
    owned = [pick.player_id for pick in picks.picks]
    if not snapshot.players.keys() >= set(owned):
        raise FplError("This team has a player who is newer than our data.")
    paid = {
        transfer.bought_id: transfer.bought_tenths
        for transfer in reversed(transfers)
        if transfer.gameweek <= last and chips.get(transfer.gameweek) != Chip.FREE_HIT
    }
    originals = {i: price_in(snapshot, snapshot.players[i], first) for i in owned if i not in paid}
    squad = replace(
        replay(snapshot, weeks, chips),
        purchase_tenths={i: (paid | originals)[i] for i in owned},
        bank_tenths=picks.week.bank_tenths,
    )
    return Team(
        squad=squad,
        lineup=lineup_as_picked(snapshot.rules, picks),
        entry_id=entry.id,
        name=entry.name,
        manager=entry.manager,
        picks_gameweek=last,
        guessed_cost_ids=frozenset(originals if first > min(snapshot.gameweeks) else ()),
    )


def replay(snapshot: Snapshot, weeks: Sequence[EntryGameweek], chips: dict[int, Chip]) -> Squad:
    """FPL never publishes free transfers, so we count them from the manager's first week."""
    squad = empty_squad(snapshot.rules, weeks[0].gameweek, first_week=True)
    for week in weeks:
        played = replace(
            squad, gameweek=week.gameweek, transfers_made=week.transfers, chips_played=chips
        )
        squad = after_deadline(snapshot.rules, played, snapshot.season.start_year)
    return squad


def price_in(snapshot: Snapshot, player: Player, gameweek: int) -> int:
    """Exact for the first gameweek; later, his price at his next match, which is close."""
    if gameweek == min(snapshot.gameweeks):
        return player.start_price_tenths
    for match in snapshot.matches(player.id):
        if match.price_tenths and (snapshot.fixtures[match.fixture_id].gameweek or 0) >= gameweek:
            return match.price_tenths
    return player.price_tenths - player.gameweek_price_change_tenths


def lineup_as_picked(rules: Rules, picks: Picks) -> Lineup:
    """The manager's own choice, with any automatic substitutions undone."""
    swaps = {sub.on_id: sub.off_id for sub in picks.substitutions}
    swaps |= {off: on for on, off in swaps.items()}
    in_place = sorted(picks.picks, key=lambda pick: pick.place)
    order = tuple(swaps.get(pick.player_id, pick.player_id) for pick in in_place)
    return Lineup(
        starters=order[: rules.lineup_size],
        bench=order[rules.lineup_size :],
        captain_id=next((pick.player_id for pick in in_place if pick.is_captain), None),
        vice_id=next((pick.player_id for pick in in_place if pick.is_vice), None),
    )


def carried_to(snapshot: Snapshot, team: Team, gameweek: int) -> Team:
    """The team at a later deadline, if its manager did nothing that we know of meanwhile."""
    squad = team.squad
    while squad.gameweek < gameweek:
        squad = after_deadline(snapshot.rules, squad, snapshot.season.start_year)
    return replace(team, squad=squad)
