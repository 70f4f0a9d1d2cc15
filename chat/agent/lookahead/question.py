"""What can be told from a question without understanding it: names, topics and figures."""

from collections.abc import Sequence
from functools import cached_property

from chat.agent.lookahead.topics import Topic, topics_in
from chat.tools.calls import Call
from chat.tools.context import ToolContext
from chat.tools.naming import MAX_NAME_LENGTH, MAX_TYPED_LENGTH
from chat.tools.players.criteria import criteria_in
from chat.tools.registry import Json
from fpldata.game import Club, Player
from fpldata.names import find_club, unique_name
from fpldata.names.found import Found
from fpldata.names.mentions import Mention, mentions_in

MAX_PLAYERS = 15
MAX_CLUBS = 6


class Question:
    def __init__(self, ctx: ToolContext, text: str, earlier: Sequence[Call]) -> None:
        self.ctx = ctx
        self.text = text
        self.earlier = [call for call in earlier if not call.background]
        self.mentions = mentions_in(ctx.snapshot, text, ctx.owned_ids)
        self.topics = topics_in(self.mentions.outline)

    def about(self, *topics: Topic) -> bool:
        return not self.topics.isdisjoint(topics)

    @cached_property
    def criteria(self) -> Json:
        return criteria_in(self.text[:MAX_TYPED_LENGTH]).arguments

    @cached_property
    def subjects(self) -> list[Mention[Player]]:
        """The players named, after any whom "he" or "them" may stand for."""
        named = self.mentions.players
        # In "is Saka fit, will he start?" he is Saka, but not in "him or Saka?"
        pointed_at = self.about(Topic.PRONOUN) and (not named or self.points_back)
        return [*(self.previous_players if pointed_at else []), *named][:MAX_PLAYERS]

    @property
    def points_back(self) -> bool:
        before_any_name = self.mentions.outline.partition("PLAYER")[0]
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

    def previous(self, *tools: str) -> Json:
        """The arguments of the chat's latest look-up, give or take those made with it."""
        recent = (call for call in reversed(self.earlier[-2:]) if call.name in tools)
        return next((call.arguments for call in recent), {})

    @property
    def previous_players(self) -> list[Mention[Player]]:
        recent = (call for call in reversed(self.earlier[-2:]) if call.name == "get_players")
        rows = next((call.facts.get("players", []) for call in recent), [])
        players = filter(None, (self.ctx.snapshot.players_by_code.get(r["code"]) for r in rows))
        return [Mention(self.name_of(player), Found(player)) for player in players]

    def name_of(self, player: Player) -> str:
        return unique_name(self.ctx.snapshot, player)
