"""Running a command on a whole sentence, most of whose words it has no use for."""

import re
from contextlib import suppress
from dataclasses import replace

from chat.agent.lookahead.question import Question
from chat.commands.registry import all_commands
from chat.commands.text import CommandText, given
from chat.tools.calls import Call
from chat.tools.registry import Json
from fpldata.names.spelling import words_of
from fpldata.parsing.cursor import Cursor, ParseError, Token
from fpldata.parsing.names import NAME
from fpldata.parsing.numbers import NUMBER, parse_number
from fpldata.parsing.transfers import TypedMoves


class LooseText(CommandText):
    """It skips what it cannot read, and its only names are those that the question mentions."""

    def __init__(
        self, question: Question, topic: str = "", *, clubs: bool = False, unsaid: bool = False
    ) -> None:
        """`clubs` may be among a move's names, and `unsaid` names may lack a verb."""
        super().__init__(question.ctx, question.text, topic)
        self.question, self.keeps_unsaid = question, unsaid
        self.club_tokens = self.locate({each.text: each.text for each in question.mentions.clubs})
        self.known_names = sorted(self.locate(question.exact_names) + self.club_tokens * clubs)

    def locate(self, names: dict[str, str]) -> list[Token]:
        """Where each name was typed, and the name to give for it."""
        tokens = []
        for typed, name in names.items():
            pattern = r"\W{1,3}".join(map(re.escape, Cursor(typed).plain.split()))
            if found := re.search(rf"(?<!\w){pattern}(?!\w)", self.plain):
                tokens.append(Token(*found.span(), NAME, name))
        return tokens

    def finish(self) -> None:
        pass

    def number(self) -> int | None:
        """Only as in "top 10", since a sentence's other numbers may be of anything."""
        top = self.peek(rf"(?:top|best) (?!1 |2 |one|two)({NUMBER})")
        found = top or self.peek(rf"({NUMBER}) (?:best|top|most)")
        return parse_number(found[1]) if found else None

    def this_gameweek(self) -> None:
        with suppress(ParseError):
            super().this_gameweek()

    def gameweek(self, *, bare: bool = True, least: int = 0, this: int | None = None) -> int | None:
        if week := super().gameweek(bare=False, this=this):
            return week
        found = self.take(r"(?:in|for|from) (\d\d)(?! ?(?:%|m\b|min|p(?:oin)?ts))")
        return int(found[1]) if found and int(found[1]) in self.ctx.snapshot.gameweeks else None

    def horizon(self, *, single: bool = True) -> int | None:
        """A later gameweek is reached by looking that far ahead."""
        span = self.span(bare=False)
        first = span.first or (self.gameweek() if single and not any(span) else None)
        count = span.count_from(self.coming) or (1 if first else None)
        return (count and max(0, (first or self.coming) - self.coming + count)) or None

    def moves(self, slots: str | None = None) -> TypedMoves:
        try:
            moves = super().moves(slots)
        except ParseError:
            moves = TypedMoves(unsaid=self.players())
        return moves if self.keeps_unsaid else replace(moves, unsaid=[])

    def players(self) -> list[str]:
        return list(dict.fromkeys(self.question.exact_names.values()))

    def clubs(self, start: int = 0) -> list[str]:
        """With `start`, those that are listed from there. Each is given once."""
        if not self.question.mentions.clubs:
            return [] if start else self.question.clubs
        taken: list[Token] = []
        for token in self.club_tokens:
            gap = words_of(self.plain[taken[-1].end if taken else start : token.start])
            if not start or (token.start >= start and set(gap) <= {"or", "and", "nor", "more"}):
                taken.append(token)
        self.club_tokens = [token for token in self.club_tokens if token not in taken]
        return self.name_clubs([token.text for token in taken])

    def players_and_clubs(self) -> Json:
        return given(players=self.players(), clubs=[] if self.players() else self.question.clubs)

    def entry_id(self) -> int | None:
        found = self.take(r"(?:entry|team|id)\W{1,3}(?:is |to )?(\d{3,8})", r"(\d{5,8})")
        return int(found[1]) if found and found[1] in self.question.possible_ids else None

    def free_text(self) -> str | None:
        return None


def run_command(question: Question, name: str, **options: bool) -> list[Call]:
    """Raises ParseError if the question lacks something that the command needs."""
    command = all_commands()[name]
    return command.function(LooseText(question, command.topic, **options))
