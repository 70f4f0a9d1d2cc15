"""What follows a command's name, with the readers set up for the user who typed it."""

import re

from accounts.team.links import entry_id_in
from chat.tools.context import ToolContext
from chat.tools.fixture_format import MAX_GAMEWEEK, gameweek_numbered
from chat.tools.registry import Json
from chat.tools.resolve import resolve_clubs
from fpldata.names import is_club, split_clubs, split_names
from fpldata.parsing.chips import ChipMention, take_chips
from fpldata.parsing.cursor import TAKEN, Cursor, ParseError
from fpldata.parsing.gameweeks import WEEK, GameweekSpan, take_gameweek, take_span
from fpldata.parsing.money import PRICE, take_bank, take_free_transfers
from fpldata.parsing.names import take_names
from fpldata.parsing.numbers import NUMBER, parse_number
from fpldata.parsing.transfers import TypedMoves, take_moves
from fpldata.rules.chips import CHIP_NAMES
from fpldata.rules.money import millions
from fpldata.snapshot import Snapshot

# What people put around and between names: "Haaland (c) x Saka £9.8m".
BESIDE_NAMES = rf"\((?:v?c|v|tc)\)|{PRICE}|vs\.?|versus|[vx](?= )"


class CommandText(Cursor):
    def __init__(self, ctx: ToolContext, typed: str, topic: str = "") -> None:
        super().__init__(typed)
        self.ctx, self.topic = ctx, topic
        self.coming = ctx.team_state.gameweek
        self.notes: list[str] = []  # What was understood, and shows in no argument.

    def take_topic(self) -> None:
        """After the other readers, which may need the same words, and before names."""
        if self.topic:
            self.take_all(self.topic)

    def finish(self) -> None:
        self.take_topic()
        super().finish()

    def require(self, condition: object, advice: str) -> None:
        """Once all is read. A word that was not understood is the likelier cause of a failure."""
        if not condition:
            self.finish()
            raise ParseError(advice)

    def number(self) -> int | None:
        found = self.take(NUMBER)
        return parse_number(found[0]) if found else None

    def gameweek(self, *, bare: bool = True, least: int = 0, this: int | None = None) -> int | None:
        """With `bare`, also a number by itself, from `least` up to where teams' ids begin."""
        week = take_gameweek(self, self.coming, this)
        found = self.peek(rf"^(?:for )?({NUMBER})\W*$") if bare and week is None else None
        if found and least <= parse_number(found[1]) <= MAX_GAMEWEEK:
            self.mark(*found.span())
            week = parse_number(found[1])
        return None if week is None else gameweek_numbered(self.ctx.snapshot, week).id

    def past_gameweek(self, *, bare: bool = True) -> int | None:
        """Between two gameweeks, "this week" and "last week" are both the one just played."""
        current = self.ctx.snapshot.current_gameweek(self.ctx.now)
        if current and current.finished and self.take(rf"last {WEEK}(?:'?s)?"):
            return current.id
        return self.gameweek(bare=bare, this=current.id if current else None)

    def this_gameweek(self) -> None:
        if self.gameweek(bare=False) not in (None, self.coming):
            raise ParseError(f"This is only for the coming gameweek, GW{self.coming}.")

    def span(self, *, bare: bool = False) -> GameweekSpan:
        span = take_span(self, max(self.ctx.snapshot.gameweeks), bare=bare)
        for week in filter(None, (span.first, span.last)):
            gameweek_numbered(self.ctx.snapshot, week)
        return span

    def horizon(self, *, single: bool = True) -> int | None:
        """How many gameweeks from the coming one. With `single`, "this week" is one."""
        span = self.span(bare=not single)
        count = span.count_from(self.coming)
        first = span.first or (self.gameweek(bare=False) if single and count is None else None)
        if first not in (None, self.coming):
            raise ParseError(f"This looks ahead from GW{self.coming}, not from GW{first}.")
        return 1 if first and not any(span) else count

    def money(self) -> Json:
        return given(free_transfers=take_free_transfers(self), bank=to_millions(take_bank(self)))

    def chips(self) -> list[ChipMention]:
        mentions = take_chips(self, self.coming)
        for chip, _, week in (each for each in mentions if not each.played):
            name = CHIP_NAMES[chip] if chip else "chips"
            self.notes.append(f"{name} saved until GW{week}" if week else f"no {name}")
        return mentions

    def moves(self, slots: str | None = None) -> TypedMoves:
        moves = take_moves(self, self.ctx.snapshot, self.ctx.owned_ids, slots, self.topic)
        self.notes += [f"{name} is yours already" for name in moves.owned_already]
        return moves

    def players(self) -> list[str]:
        self.take_topic()
        self.take_all(BESIDE_NAMES)
        return [name.text for name in take_names(self, self.ctx.snapshot)]

    def clubs(self, start: int = 0) -> list[str]:
        """With `start`, only the list that begins there."""
        self.take_topic()
        self.take_all(r"vs?\.?|versus")
        names = take_names(self, self.ctx.snapshot, split_clubs)
        stop = re.compile(rf"{TAKEN}|\b(?:but|only|just)\b|$")
        if start:
            for name in names:
                self.give_back(name.start, name.end)
            end = found.start() if (found := stop.search(self.rest, start)) else start
            names = [name for name in names if start <= name.start < end]
            for name in names:
                self.mark(name.start, name.end)
        return self.name_clubs([name.text for name in names])

    def name_clubs(self, typed: list[str]) -> list[str]:
        return [club.name for club in resolve_clubs(self.ctx, typed)]

    def players_and_clubs(self) -> Json:
        """A name that fits neither is taken for a player's."""
        self.take_topic()
        self.take_all(BESIDE_NAMES)
        names = [name.text for name in take_names(self, self.ctx.snapshot, split_either)]
        clubs = [name for name in names if is_club(self.ctx.snapshot, name)]
        return given(players=[name for name in names if name not in clubs], clubs=clubs)

    def entry_id(self) -> int | None:
        if entry_id := entry_id_in(re.sub("^(?:for|of) ", "", self.remainder())):
            self.mark(0, len(self.rest))
        return entry_id

    def free_text(self) -> str | None:
        """All that is left, for a tool to read: a squad, or a league's or a manager's name."""
        left = re.sub(r" (?:in|for|at|after)$", "", self.remainder())
        self.take_topic()
        said = self.unread()
        self.mark(0, len(self.rest))
        return left if said else None


def split_either(snapshot: Snapshot, text: str) -> list[str]:
    clubs = split_clubs(snapshot, text)
    return clubs if all(is_club(snapshot, name) for name in clubs) else split_names(snapshot, text)


def given(**arguments: object) -> Json:
    return {name: value for name, value in arguments.items() if value not in (None, [], "")}


def to_millions(tenths: int | None) -> float | None:
    return None if tenths is None else millions(tenths)
