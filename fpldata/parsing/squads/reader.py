"""The steps of reading a squad, in order."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import replace

from fpldata.game import Chip
from fpldata.parsing.chips import CHIP, take_chips
from fpldata.parsing.cursor import Cursor, ParseError
from fpldata.parsing.money import take_bank, take_free_transfers
from fpldata.parsing.squads.layout import read_entries
from fpldata.parsing.squads.my_team import is_my_team, read_my_team
from fpldata.parsing.squads.options import (
    MOVE,
    find_squad_end,
    read_options,
    split_options,
    take_inline_moves,
)
from fpldata.parsing.squads.parsed import ParsedSquad
from fpldata.parsing.squads.resolver import resolve_entries
from fpldata.parsing.squads.tokens import open_cursor, tokenize
from fpldata.snapshot import Snapshot

MAX_SQUAD_LENGTH = 4000
MAX_JSON_LENGTH = 12_000  # Indented, it is mostly spaces.

# "My wildcard draft" is only an idea.
CHIP_IS_ACTIVE = (
    rf"(?:{CHIP})(?: is)? (?:active|activated|played)"
    rf"|(?:played|activated|(?:i'?m|am|currently) on) (?:my |a |the )?(?:{CHIP})"
)


def read_squad(
    snapshot: Snapshot, text: str, coming: int, owned_ids: Collection[int] = ()
) -> ParsedSquad:
    """`coming` is the gameweek with the next deadline. Raises ParseError past a limit."""
    if len(text) <= MAX_JSON_LENGTH and is_my_team(text):
        return read_my_team(snapshot, text, coming)
    # Normalising can turn one character into many, and it is those that are read.
    if (
        max(len(text), len(unicodedata.normalize("NFKC", text[:MAX_SQUAD_LENGTH])))
        > MAX_SQUAD_LENGTH
    ):
        raise ParseError(f"A squad can take up to {MAX_SQUAD_LENGTH:,} characters.")
    cursor = open_cursor(snapshot, text)
    tokens = tokenize(cursor, snapshot)
    end = find_squad_end(snapshot, cursor.plain, read_entries(cursor.plain, tokens))
    entries = read_entries(cursor.plain, [token for token in tokens if token.start < end])
    inline = take_inline_moves(snapshot, cursor.plain, entries)
    squad = resolve_entries(snapshot, entries, owned_ids)
    talk = cursor.typed[end:]
    options, unread = read_options(snapshot, talk, [player.id for player in squad.players])
    facts = Cursor(without_outcomes(cursor.typed, talk))
    return replace(
        squad,
        text=cursor.typed,
        chips_played=take_active_chip(facts, coming),
        free_transfers=take_free_transfers(facts),
        bank_tenths=take_bank(facts),
        options=inline + options,
        unread_options=unread,
    )


def without_outcomes(text: str, talk: str) -> str:
    """In "A) Bowen > Watkins (0.2 left)" the money is what would be left, and not the bank."""
    for option in split_options(talk):
        if MOVE.search(option.lower()):
            text = text.replace(option, re.sub(r"\([^()]*\)|\b(?:left|leav\w+ \S+)", ",", option))
    return text


def take_active_chip(cursor: Cursor, coming: int) -> dict[int, Chip]:
    chips = take_chips(cursor, coming) if cursor.peek(CHIP_IS_ACTIVE) else []
    played = [each for each in chips if each.played]
    chip, _, gameweek = played[0] if len(played) == 1 else (None, None, None)
    return {gameweek or coming: chip} if chip and (gameweek or coming) <= coming else {}
