"""Who the names in a typed squad are. The rest of the squad settles those that are shared."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from msgspec.structs import replace

from accounts.team.corrections import BankBalance, FreeTransfersLeft, TypedSquad
from accounts.team.typed import Mention, read_mentions, read_money
from fpldata.errors import GameError
from fpldata.game import Player, Position, Rules
from fpldata.managers.squad import Team
from fpldata.names import NameMatch, find_player
from fpldata.rules.lineups import Lineup, place_on_pitch
from fpldata.rules.squads import formation_violations
from fpldata.rules.transfers import apply_transfers
from fpldata.snapshot import Snapshot


@dataclass(frozen=True)
class Selection:
    players: list[Player]
    lineup: Lineup | None  # None unless the layout shows who starts.
    unplaced: list[str]  # The names that fit nobody, or several.
    bank: float | None
    free_transfers: int | None


def read_selection(snapshot: Snapshot, text: str, owned_ids: Collection[int] = ()) -> Selection:
    money = read_money(text)
    mentions = read_mentions(snapshot, money.rest)
    found = [look_up(snapshot, mention, owned_ids) for mention in mentions]
    certain = [f.match if not f.candidates else None for f in found]
    chosen = list(certain)
    for place, mention in enumerate(mentions):
        if chosen[place] is None:
            open_to = positions_open(snapshot.rules, mentions, certain, chosen, place)
            chosen[place] = settle(snapshot, mention, found[place], open_to, chosen)
    named = [(m, player) for m, player in zip(mentions, chosen, strict=True) if player]
    return Selection(
        players=list(dict.fromkeys(player for _, player in named)),
        lineup=lineup_of(snapshot.rules, named),
        unplaced=[m.name for m, player in zip(mentions, chosen, strict=True) if not player],
        bank=money.bank,
        free_transfers=money.free_transfers,
    )


def look_up(snapshot: Snapshot, mention: Mention, owned_ids: Collection[int]) -> NameMatch[Player]:
    """A club or a position beside a name chooses among its bearers, and never overrules it."""
    found = find_player(snapshot, mention.name, owned_ids)
    bearers = (found.match, *found.candidates) if found.match or found.ambiguous else ()
    for hint in (f"{mention.club} {mention.position or ''}", mention.club, mention.position):
        if found.candidates and hint and hint.strip():
            narrowed = find_player(snapshot, f"{mention.name} {hint}", owned_ids).match
            if narrowed and narrowed in bearers:
                return NameMatch(narrowed)
    return found


def positions_open(
    rules: Rules,
    mentions: list[Mention],
    certain: list[Player | None],
    chosen: list[Player | None],
    place: int,
) -> set[Position]:
    """Those with room; and if the squad is written from back to front, those that fit the spot."""
    held = Counter(player.position for player in set(chosen) if player)
    room = {p for p, limits in rules.positions.items() if held[p] < limits.in_squad}
    order = {i: place_on_pitch(p) for i, p in enumerate(certain[: rules.lineup_size]) if p}
    in_order = list(order.values()) == sorted(order.values())
    if not in_order or not place < rules.lineup_size <= len(mentions):
        return room
    lowest = max((line for i, line in order.items() if i < place), default=0)
    highest = min((line for i, line in order.items() if i > place), default=3) if place else 0
    return room & set(list(Position)[lowest : highest + 1]) or room


def settle(
    snapshot: Snapshot,
    mention: Mention,
    found: NameMatch[Player],
    open_to: set[Position],
    chosen: list[Player | None],
) -> Player | None:
    if not (found.match or found.ambiguous):
        return None
    if mention.armband and found.match in chosen:
        return found.match  # "Captain: Palmer", under a squad that has him.
    bearers = [player for player in (found.match, *found.candidates) if player]
    fitting = [p for p in bearers if p.position in open_to and p not in chosen]
    if found.match in fitting or not fitting:
        return found.match
    if len({player.position for player in fitting}) > 1:
        return found.match
    if len(fitting) == 1:
        return fitting[0]
    likeliest = find_player(snapshot, f"{mention.name} {fitting[0].position}").match
    return likeliest if likeliest in fitting else found.match


def lineup_of(rules: Rules, named: list[tuple[Mention, Player]]) -> Lineup | None:
    players = list(dict.fromkeys(player for _, player in named))
    starters = list(dict.fromkeys(p for m, p in named if not m.benched))[: rules.lineup_size]
    if any(b.by > 0 or len(players) > len(starters) for b in formation_violations(rules, starters)):
        return None
    bench = sorted((p for p in players if p not in starters), key=lambda p: place_on_pitch(p) > 0)
    armbands = {mention.armband: player.id for mention, player in named if player in starters}
    return Lineup(
        starters=tuple(player.id for player in sorted(starters, key=place_on_pitch)),
        bench=tuple(player.id for player in bench),
        captain_id=armbands.get("captain"),
        vice_id=armbands.get("vice"),
    )


def as_statement(snapshot: Snapshot, team: Team, selection: Selection) -> TypedSquad:
    """Whoever was already in the squad keeps his purchase price, and the rest cost today's."""
    before, ids = team.squad, [player.id for player in selection.players]
    squad = apply_transfers(snapshot.rules, snapshot.players, before, before.purchase_tenths, ids)
    known_bank = not team.bank_guessed and team.picks_gameweek is None and not before.first_week
    if known_bank and len(before.purchase_tenths) < snapshot.rules.squad_size:
        squad = replace(squad, bank_tenths=before.bank_tenths)
    if team.picks_gameweek is None:
        squad = replace(squad, transfers_made=before.transfers_made)
    # After a season of price rises a squad can cost more than its manager ever had.
    overdrawn = squad.bank_tenths < 0 and not squad.first_week
    guessed = set() if team.picks_gameweek or squad.first_week else set(ids)
    guessed -= before.purchase_tenths.keys()
    return TypedSquad(
        squad=replace(
            squad, bank_tenths=0 if overdrawn else squad.bank_tenths, before_transfers=None
        ),
        lineup=selection.lineup,
        guessed_cost_ids=team.guessed_cost_ids | guessed,
        bank_guessed=overdrawn or (team.bank_guessed and not squad.first_week),
    )


def money_statements(
    snapshot: Snapshot, bank: float | None, free_transfers: int | None
) -> list[BankBalance | FreeTransfersLeft]:
    if (free_transfers or 0) > (most := snapshot.rules.max_free_transfers):
        raise GameError(f"Nobody can have more than {most} free transfers.")
    said = [] if bank is None else [BankBalance(round(bank * 10))]
    return [*said] if free_transfers is None else [*said, FreeTransfersLeft(free_transfers)]
