"""What follows a squad in a forum post: "A) Bowen > Watkins, B) roll", or a question."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from fpldata.game import Player
from fpldata.names import find_player
from fpldata.parsing.cursor import Cursor, ParseError
from fpldata.parsing.limits import ROLL
from fpldata.parsing.money import take_bank, take_free_transfers
from fpldata.parsing.squads.layout import SquadEntry
from fpldata.parsing.transfers import ARROW, BUY, KEEP, SELL, VERBS, TypedMoves, take_moves
from fpldata.snapshot import Snapshot

MAX_OPTIONS_LENGTH = 500

LABEL = r"(?<![\w.(])(?:option [a-e1-5]\b[):.]?|[a-e1-5](?:\)|[.:](?= )))|(?<!\w )\([abde]\)"
CLAUSE_END = re.compile(rf"\n|[?!]|(?<=\w\w)\. |(?P<label>{LABEL})")
MOVE = re.compile(
    rf"{ARROW}|\b(?:{VERBS[SELL]}|{VERBS[BUY]}|{VERBS[KEEP]}|to|for|or|out|should|start"
    r"|(?:watch|short) ?list|targets?|considering|thinking)\b"
)
# As one of several options, fewer words than elsewhere are enough to mean a roll.
NO_MOVE = rf"{ROLL}|(?:save|bank|hold)(?: (?:the|my|a))?(?: (?:fts?|transfers?)|\W*$)|do nothing"


def find_squad_end(snapshot: Snapshot, plain: str, entries: Sequence[SquadEntry]) -> int:
    """Where the list stops and talk about it starts; the text's length if there is none.

    That is at the first name in a clause about a move which is one too many for a squad, is in it
    already, or comes after a lettered label.
    """
    rules, seen, count, previous_end = snapshot.rules, set[Player | None](), 0, 0
    ends = list(CLAUSE_END.finditer(plain))
    for entry in entries:
        found = find_player(snapshot, entry.name.text)
        before = next((end for end in reversed(ends) if end.end() <= entry.name.start), None)
        start = max(before.start() if before else 0, previous_end)
        stop = next((end.end() for end in ends if end.start() >= entry.name.end), len(plain))
        is_repeat = found.match is not None and found.match in seen
        is_labelled = bool(before and (before["label"] or "").startswith(("a", "option")))
        is_surplus = count >= rules.squad_size
        about_a_move = MOVE.search(plain, start, stop) or (is_surplus and "?" in plain[start:stop])
        if count >= rules.lineup_size and about_a_move and (is_surplus or is_repeat or is_labelled):
            tags = re.compile(r"(?: ?\((?:\w{1,3})\))*").match(plain, start)  # The last one's (c).
            return tags.end() if tags and start == previous_end else start
        count += bool(found.namesakes) and not is_repeat
        seen.add(found.match)
        previous_end = entry.name.end
    return len(plain)


def take_inline_moves(
    snapshot: Snapshot, plain: str, entries: list[SquadEntry]
) -> list[TypedMoves]:
    """Remove the targets of "Bowen > Watkins" inside a list, if that is what leaves a squad."""
    pairs = [
        (out, new)
        for out, new in pairwise(entries)
        if re.fullmatch(rf"[ (]*(?:{ARROW}) *", plain[out.name.end : new.name.start])
    ]
    names = [e for e in entries if pairs and find_player(snapshot, e.name.text).namesakes]
    if len(names) - len(pairs) < snapshot.rules.squad_size:
        return []
    for _, new in pairs:
        entries.remove(new)
    return [TypedMoves([out.name.text for out, _ in pairs], [new.name.text for _, new in pairs])]


def split_options(text: str) -> Iterator[str]:
    """Labels part the options if there are any, and otherwise "or" and the ends of sentences do."""
    if len(text) > MAX_OPTIONS_LENGTH:
        raise ParseError(f"The options after a squad can take {MAX_OPTIONS_LENGTH} characters.")
    labelled = re.split(LABEL, text, flags=re.IGNORECASE)
    for part in labelled[1:] or re.split(r"(?i)\bor\b|(?<=[?!\n])|(?<=\w\w\.) ", text):
        sentence = re.split(r"[?!]|(?<=\w\w)\. |\n\n", part.strip())[0]
        if option := re.sub(r"(?i)\bor$", "", sentence).strip(" ,;.\n"):
            yield option


def read_options(
    snapshot: Snapshot, text: str, squad_ids: Collection[int]
) -> tuple[list[TypedMoves], list[str]]:
    """The options that are transfers, and as typed those that name a move we cannot read."""
    options: list[TypedMoves] = []
    unread, is_labelled = [], bool(re.search(LABEL, text.lower()))
    for typed in split_options(text):
        cursor = Cursor(typed)
        if cursor.take(NO_MOVE) and not MOVE.search(cursor.rest):
            continue  # Rolling is in every comparison.
        cursor.take_all(r"(?:for an? )?(?:\(?-\d\d?\)?|hit)|for free")
        take_bank(cursor)
        take_free_transfers(cursor)
        try:
            moves = take_moves(cursor, snapshot, squad_ids)
        except ParseError:
            unread.append(typed)
            continue
        if moves.unsaid and options and not (moves.sold or moves.bought):
            moves = TypedMoves(options[-1].sold, moves.unsaid)  # "Bowen to Watkins or Thiago"
        if moves.sold or moves.bought:
            options.append(moves)
        elif is_labelled and not moves.kept:
            unread.append(typed)
    return options, unread
