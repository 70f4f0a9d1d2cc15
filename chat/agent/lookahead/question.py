"""What can be told from a question without understanding it: names, topics and figures."""

from collections.abc import Sequence
from functools import cached_property

from chat.agent.lookahead.topics import Topic, topics_in
from chat.commands.criteria import take_criteria
from chat.commands.registry import MAX_LENGTH
from chat.tools.calls import Call
from chat.tools.context import ToolContext
from chat.tools.fixture_format import MAX_HORIZON
from chat.tools.registry import Json
from chat.tools.resolve import MAX_NAME_LENGTH
from fpldata.game import Club, Player
from fpldata.names import find_club, unique_name
from fpldata.names.found import NameMatch
from fpldata.names.mentions import Mention, mentions_in
from fpldata.parsing.cursor import Cursor
from fpldata.parsing.gameweeks import GAMEWEEK, THIS_WEEK, WEEK, take_span
from fpldata.parsing.numbers import parse_number

MAX_PLAYERS = 15
MAX_CLUBS = 6
FRESH_CARDS = 3


def given(**arguments: object) -> Json:
    return {name: value for name, value in arguments.items() if value}


class Question:
    def __init__(self, ctx: ToolContext, text: str, earlier: Sequence[Call]) -> None:
        self.ctx = ctx
        self.text = text
        self.earlier = [call for call in earlier if not call.background]
        self.mentions = mentions_in(ctx.snapshot, text, ctx.owned_ids)
        self.topics = topics_in(self.mentions.masked_text)
        # The readers are those of the commands, but here most words are left unread.
        cursor, weeks = Cursor(text[:MAX_LENGTH]), ctx.snapshot.gameweeks
        span = take_span(cursor, max(weeks))
        named = cursor.take(GAMEWEEK, r"from (\d\d?)(?! ?(?:-|to))")
        first = span.first or (parse_number(named[1]) if named else None)
        self.gameweek = first if first in weeks else None
        this_week = cursor.take(rf"{THIS_WEEK}|next {WEEK}") and 1
        self.length = span.count_from(ctx.team_state.gameweek) or this_week
        self.criteria = take_criteria(cursor)
        self.criteria |= self.criteria.pop("sorts", [{}])[0]

    def about(self, *topics: Topic) -> bool:
        return not self.topics.isdisjoint(topics)

    def horizon(self, most: int = MAX_HORIZON) -> int:
        """How many coming gameweeks it asks about; 0 if it does not say."""
        return max(0, min(self.length or 0, most))

    @cached_property
    def subjects(self) -> list[Mention[Player]]:
        """The players named, after any whom "he" or "them" may stand for."""
        named = self.mentions.players
        # In "is Saka fit, will he start?" he is Saka, but not in "him or Saka?"
        pointed_at = self.about(Topic.PRONOUN) and (not named or self.points_back)
        return [*(self.previous_players if pointed_at else []), *named][:MAX_PLAYERS]

    @property
    def points_back(self) -> bool:
        before_any_name = self.mentions.masked_text.partition("PLAYER")[0]
        return Topic.PRONOUN in topics_in(before_any_name)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(subject.text[:MAX_NAME_LENGTH] for subject in self.subjects))

    @cached_property
    def players(self) -> list[Player]:
        return list(dict.fromkeys(s.found.match for s in self.subjects if s.found.match))

    @property
    def owned(self) -> list[Player]:
        return [player for player in self.players if player.id in self.ctx.owned_ids]

    @property
    def unowned(self) -> list[Player]:
        return [player for player in self.players if player.id not in self.ctx.owned_ids]

    @cached_property
    def clubs(self) -> list[Club]:
        found = [mention.found for mention in self.mentions.clubs]
        if not found and not self.subjects and self.about(Topic.PRONOUN):
            previous = self.previous("get_teams", "get_fixtures")
            names = previous.get("names") or previous.get("clubs") or []
            found = [find_club(self.ctx.snapshot, name) for name in names]
        return list(dict.fromkeys(each.match for each in found if each.match))[:MAX_CLUBS]

    def latest(self, *tools: str) -> Call | None:
        """Among the cards that are freshest in the user's mind."""
        return next((c for c in reversed(self.earlier[-FRESH_CARDS:]) if c.name in tools), None)

    def previous(self, *tools: str) -> Json:
        return call.arguments if (call := self.latest(*tools)) else {}

    def players_in(self, tool: str, field: str) -> list[Player]:
        rows = call.facts.get(field, []) if (call := self.latest(tool)) else []
        by_code = self.ctx.snapshot.players_by_code
        return [by_code[row["code"]] for row in rows if row["code"] in by_code]

    @property
    def previous_players(self) -> list[Mention[Player]]:
        players = self.players_in("get_players", "players")
        return [Mention(self.name_of(player), NameMatch(player)) for player in players]

    def name_of(self, player: Player) -> str:
        return unique_name(self.ctx.snapshot, player)
