"""An answer as the graders read it. They share no code with the product's own figure checker."""

import calendar
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from chat.agent.prompt import INSTRUCTIONS
from chat.tools.calls import Call
from fpldata.game import Player
from fpldata.names import find_player, fold
from fpldata.names.clubs import club_names
from fpldata.names.index import NameIndex, all_words
from fpldata.names.spelling import words_of
from fpldata.names.stopwords import is_ordinary
from fpldata.snapshot import Snapshot

WORD = r"[^\W\d_]+(?:[-.'’](?!s\b)[^\W\d_]+)*"
RUN_OF_WORDS = re.compile(rf"{WORD}(?: {WORD})*")
LONGEST_NAME_WORDS = 5
SENTENCE_START = re.compile(r"(?:^|[.!?:|\n])[\W_\d]*$")
ALWAYS_KNOWN = words_of(" ".join([INSTRUCTIONS, *calendar.month_name, *calendar.day_name]))


@dataclass(frozen=True)
class GradedAnswer:
    text: str
    snapshot: Snapshot
    questions: Sequence[str] = ()  # The conversation's, so far.
    calls: Sequence[Call] = ()  # Likewise.

    @property
    def verdict(self) -> str:
        """The first paragraph, where the assistant is told to put what was asked for."""
        return self.text.strip().partition("\n\n")[0]

    def players_in(self, text: str) -> list[Player]:
        """In order of first mention. A shared name means the player who was looked up."""
        runs = (run.split() for run in RUN_OF_WORDS.findall(text))
        return list({p.id: p for words in runs for p in self._players_among(words)}.values())

    def names_from_nowhere(self) -> list[str]:
        """Proper names that neither the manager nor any look-up gave."""
        return [
            match[0]
            for match in re.finditer(WORD, self.text)
            if match[0][0].isupper() and match[0][-1].islower() and not self._has_source(match)
        ]

    @cached_property
    def _given_words(self) -> set[str]:
        text = " ".join([*self.questions, *(call.text for call in self.calls)])
        return {*words_of(text), *map(fold, re.findall(WORD, text))}

    @cached_property
    def _looked_up(self) -> str:
        return spaced(" ".join(call.text for call in self.calls))

    @cached_property
    def _looked_up_ids(self) -> set[int]:
        names = self.snapshot.derived(spaced_names)
        return {player_id for player_id, name in names.items() if name in self._looked_up}

    @cached_property
    def _sourced_words(self) -> set[str]:
        players = (self.snapshot.players[player_id] for player_id in self._looked_up_ids)
        return self._given_words.union(
            ALWAYS_KNOWN,
            self.snapshot.derived(club_names),
            *map(all_words, players),
        )

    def _has_source(self, match: re.Match[str]) -> bool:
        if fold(match[0]) in self._sourced_words:
            return True
        strange = [w for w in words_of(match[0]) if w not in self._sourced_words]
        strange = [w for w in strange if not is_ordinary(w) and not self._in_a_club_name(w)]
        index = self.snapshot.derived(NameIndex)
        if any(word in index.names or word in index.reserved for word in strange):
            return False
        opens_sentence = SENTENCE_START.search(self.text[: match.start()])
        return all(opens_sentence and looks_english(word) for word in strange)

    def _in_a_club_name(self, word: str) -> bool:
        return any(name.startswith(word) for name in self.snapshot.derived(club_names))

    def _players_among(self, words: list[str]) -> Iterator[Player]:
        while words:
            lengths = range(min(len(words), LONGEST_NAME_WORDS), 0, -1)
            readings = ((n, self._player_called(words[:n])) for n in lengths)
            length, player = next(((n, found) for n, found in readings if found), (1, None))
            if player:
                yield player
            words = words[length:]

    def _player_called(self, words: list[str]) -> Player | None:
        name = fold(" ".join(words))
        bearers = self.snapshot.derived(NameIndex).names.get(name, {})
        if not bearers or words[-1].islower() or name in self.snapshot.derived(club_names):
            return None
        known = [self.snapshot.players[n] for n in bearers if n in self._looked_up_ids]
        if shown := [player for player in known if fold(player.name) == name]:
            return max(shown, key=lambda p: (self._given_with_club(p), p.ownership_percent))
        if is_ordinary(name):  # "Will he start?"
            return None
        return find_player(self.snapshot, " ".join(words), self._looked_up_ids).match

    def _given_with_club(self, player: Player) -> bool:
        club = self.snapshot.club_of(player).short_name
        return spaced(f"{player.name} club {club}") in self._looked_up


def spaced(text: str) -> str:
    return f" {' '.join(words_of(text))} "


def spaced_names(snapshot: Snapshot) -> dict[int, str]:
    return {player.id: spaced(player.name) for player in snapshot.players.values()}


def looks_english(word: str) -> bool:
    """Our dictionary lacks "captaincy" and "armband", but has what they are made of."""
    cuts = range(3, len(word) - 1)
    return any(is_ordinary(word[:n]) and (n > 5 or is_ordinary(word[n:])) for n in cuts)
