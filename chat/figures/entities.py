"""Who is who: one key for a player, club or manager, however a result or an answer names them."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from fpldata.game import Player
from fpldata.names import find_club, find_player, fold
from fpldata.names.clubs import club_names
from fpldata.names.mentions import find_mentions
from fpldata.names.spelling import words_of
from fpldata.names.stopwords import is_common, is_ordinary
from fpldata.snapshot import Snapshot, grouped

Kind = Literal["player", "club", "manager"]
WORD = re.compile(r"[^\W\d_]+(?:[-.'’](?!s\b)[^\W\d_]+)*")
LABEL = re.compile(r"(.+?)(?: \((\w{3})\b.*\))?")  # "Palmer (CHE)"


class Subject(NamedTuple):
    kind: Kind
    name: str
    club: str = ""  # A player's, which tells namesakes apart.


@dataclass(frozen=True)
class EntityMention:
    start: int
    end: int
    subjects: frozenset[Subject]

    @property
    def is_player(self) -> bool:
        return any(subject.kind == "player" for subject in self.subjects)


def players_by_name(snapshot: Snapshot) -> dict[str, list[Player]]:
    return grouped(snapshot.players.values(), lambda player: player.name)


def clubs_by_name(snapshot: Snapshot) -> dict[str, Subject]:
    clubs = snapshot.clubs.values()
    return {name: Subject("club", c.name) for c in clubs for name in (c.name, c.short_name)}


class EntityIndex:
    """Those whom the results name. An answer's "Bruno" is the Bruno that was looked up."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._by_word: defaultdict[str, set[Subject]] = defaultdict(set)
        self._found_by_word: dict[str, set[Subject]] = {}
        self._met: set[int] = set()

    def in_game(self, label: str, club: object = None) -> set[Subject]:
        """The players or the club that a result's text names exactly."""
        if found := self.snapshot.derived(clubs_by_name).get(label):
            return {found}
        if not (parts := LABEL.fullmatch(label)):
            return set()
        namesakes = self.snapshot.derived(players_by_name).get(parts[1], [])
        at_club = [p for p in namesakes if self.snapshot.club_of(p).short_name in (club, parts[2])]
        return {self._meet(player) for player in at_club or namesakes}

    def asked_about(self, question: str) -> frozenset[Subject]:
        named = find_mentions(self.snapshot, question)
        players = (mention.found.match for mention in named.players)
        clubs = (mention.found.match for mention in named.clubs)
        return frozenset(
            [self._subject(player) for player in players if player]
            + [Subject("club", club.name) for club in clubs if club]
        )

    def manager(self, team: str, person: str) -> Subject:
        subject = Subject("manager", team)
        for word in words_of(f"{team} {person}"):
            if len(word) > 2 and (not is_common(word) or word in words_of(person)):
                self._by_word[word].add(subject)
        return subject

    def _subject(self, player: Player) -> Subject:
        return Subject("player", player.name, self.snapshot.club_of(player).name)

    def _meet(self, player: Player) -> Subject:
        subject = self._subject(player)
        if player.id not in self._met:
            self._met.add(player.id)
            names = f"{player.name} {player.first_name} {player.second_name}"
            for word in {*words_of(names), *map(fold, names.split())}:
                if len(word) > 2:
                    self._by_word[word].add(subject)
        return subject

    def find_mentions(self, text: str) -> list[EntityMention]:
        mentions: list[EntityMention] = []
        for mention in self._named_words(text):
            last = mentions[-1] if mentions else None
            adjacent = last and text[last.end : mention.start] in (" ", "")
            if last and adjacent and (both := last.subjects & mention.subjects):
                mentions[-1] = EntityMention(last.start, mention.end, both)  # "Bruno Fernandes"
            else:
                mentions.append(mention)
        return mentions

    def _named_words(self, text: str) -> Iterator[EntityMention]:
        words = deque(word for word in WORD.finditer(text) if word[0][0].isupper())
        while words:
            start, pair = words[0].start(), list(islice(words, 2))
            club = len(pair) == 2 and self._club(text[start : pair[1].end()])
            end = pair[1].end() if club else pair[0].end()
            if subjects := club or self._named_by(pair[0][0]):
                yield EntityMention(start, end, frozenset(subjects))
            for _ in range(2 if club else 1):
                words.popleft()

    def _club(self, text: str) -> set[Subject]:
        known = len(text) < 30 and fold(text) in self.snapshot.derived(club_names)
        club = find_club(self.snapshot, text).match if known else None
        return {Subject("club", club.name)} if club else set()

    def _named_by(self, text: str) -> set[Subject]:
        word = fold(text)
        plain = is_ordinary(word) and not text.isupper()
        clubs = set() if plain and len(word) < 4 else self._club(text)
        if (subjects := self._by_word.get(word, set()) | clubs) or plain or len(word) < 3:
            return subjects
        # A nickname, or a player whom nobody looked up, and so whose figures are not real.
        if word not in self._found_by_word:
            found = find_player(self.snapshot, text)
            sure = [found.match] if found.match and not found.guessed else []
            self._found_by_word[word] = set(map(self._subject, sure))
        return self._found_by_word[word]
