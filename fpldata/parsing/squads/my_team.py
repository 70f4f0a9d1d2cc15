"""FPL's `my-team` JSON, which users of solvers keep as team.json."""

import msgspec

from fpldata.api.managers import known_chip
from fpldata.api.my_team import MyTeam, OwnPick
from fpldata.game import Player
from fpldata.names import NameMatch
from fpldata.parsing.cursor import ParseError, Token
from fpldata.parsing.names import NAME
from fpldata.parsing.squads.layout import SquadEntry
from fpldata.parsing.squads.parsed import ParsedSquad
from fpldata.parsing.squads.resolver import read_lineup
from fpldata.parsing.squads.tokens import CAPTAIN, VICE
from fpldata.snapshot import Snapshot

INCOMPLETE = "That looks like FPL's my-team JSON, but it is cut short or altered. Paste all of it."


def is_my_team(text: str) -> bool:
    return "{" in text and '"element"' in straighten_quotes(text)


def straighten_quotes(text: str) -> str:
    return text.replace("“", '"').replace("”", '"').replace("\xa0", " ")


def read_my_team(snapshot: Snapshot, text: str, coming: int) -> ParsedSquad:
    """Anything round the outermost braces, such as a code fence or a question, is passed over."""
    page = decode(straighten_quotes(text[text.find("{") : text.rfind("}") + 1]))
    if not snapshot.players.keys() >= {pick.player_id for pick in page.picks}:
        raise ParseError(f"That JSON has players who are not in the {snapshot.name} game.")
    picks = {snapshot.players[p.player_id]: p for p in sorted(page.picks, key=lambda p: p.place)}
    readings = [(entry_for(pick), NameMatch(player)) for player, pick in picks.items()]
    costs = {player.id: purchase_price(player, pick) for player, pick in picks.items()}
    banked, made = page.transfers.banked, page.transfers.made
    return ParsedSquad(
        players=list(picks),
        lineup=read_lineup(snapshot.rules, readings),
        bank_tenths=page.transfers.bank_tenths,
        free_transfers=None if banked is None else max(0, banked - (made or 0)),
        transfers_made=made,
        purchase_tenths={player_id: cost for player_id, cost in costs.items() if cost},
        chips_played={
            gameweek: chip
            for each in page.chips
            if (chip := known_chip(each.name))
            for gameweek in ([coming] if each.status == "active" else each.played_in)
        },
    )


def decode(text: str) -> MyTeam:
    try:
        return msgspec.json.decode(text, type=MyTeam, strict=False)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise ParseError(INCOMPLETE) from None


def entry_for(pick: OwnPick) -> SquadEntry:
    armband = CAPTAIN if pick.is_captain else VICE if pick.is_vice else None
    return SquadEntry(Token(0, 0, NAME, ""), armband=armband)


def purchase_price(player: Player, pick: OwnPick) -> int | None:
    """A file with only selling prices gets the purchase prices that would lead to them."""
    if pick.purchase_tenths or not pick.selling_tenths:
        return pick.purchase_tenths
    return min(player.price_tenths, 2 * pick.selling_tenths - player.price_tenths)
