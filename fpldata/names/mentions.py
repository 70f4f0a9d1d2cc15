"""The players and clubs that a sentence names. A doubtful word is left for the model to judge."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Generic

from fpldata.game import Club, Player
from fpldata.names import ordinary
from fpldata.names.clubs import club_names, find_club
from fpldata.names.found import Found, Named
from fpldata.names.guesses import FAMOUS, KNOWN
from fpldata.names.index import Kind, NameIndex
from fpldata.names.ordinary import is_common, is_ordinary
from fpldata.names.players import find_player
from fpldata.names.spelling import fold, words_of
from fpldata.snapshot import Snapshot

TOKEN = re.compile(r"\d+(?:\.\d+)?|\w[\w\u0300-\u036f]*(?:['’`.-]\w[\w\u0300-\u036f]*)*|\n|\S")
LINK = re.compile(r"\S*(?:://|\.com\b|@)\S*")
LONGEST_NAME_TOKENS = 4
MAX_TOKENS = 300
PLAYER, CLUB = "PLAYER", "CLUB"


@dataclass(frozen=True)
class Mention(Generic[Named]):
    text: str
    found: Found[Named]


@dataclass(frozen=True)
class Mentions:
    players: list[Mention[Player]]
    clubs: list[Mention[Club]]
    # In lower case, a space between tokens, and the names blanked: "PLAYER > PLAYER for a - 4 ?"
    outline: str


@dataclass(frozen=True)
class Piece:
    """A token, or the tokens of one name."""

    text: str
    player: Found[Player] | None = None
    club: Found[Club] | None = None

    @property
    def word(self) -> str:
        if self.player or self.club:
            return PLAYER if self.player else CLUB
        plain = fold(re.sub("['’`]", "", self.text)) if self.text[0].isalpha() else self.text
        return "," if plain == "\n" else plain


def mentions_in(snapshot: Snapshot, text: str, owned_ids: Collection[int] = ()) -> Mentions:
    pieces = Reader(snapshot, owned_ids).read(LINK.sub(" link ", text))
    return Mentions(
        players=[Mention(piece.text, piece.player) for piece in pieces if piece.player],
        clubs=[Mention(piece.text, piece.club) for piece in pieces if piece.club],
        outline=" ".join(piece.word for piece in pieces),
    )


class Reader:
    def __init__(self, snapshot: Snapshot, owned_ids: Collection[int]) -> None:
        self.snapshot = snapshot
        self.owned_ids = owned_ids
        self.index = snapshot.derived(NameIndex)
        self.club_names = snapshot.derived(club_names)

    def read(self, text: str) -> list[Piece]:
        tokens = [part for token in TOKEN.findall(text)[:MAX_TOKENS] for part in self.parts(token)]
        pieces: list[Piece] = []
        while tokens:
            piece, length = self.first_piece(tokens[:LONGEST_NAME_TOKENS])
            pieces.append(piece)
            tokens = tokens[length:]
        # Capitals mean something only from someone who also writes without them.
        capitals_count = any(piece.word.islower() and piece.text.islower() for piece in pieces[1:])
        for place in [*range(len(pieces)), *reversed(range(len(pieces)))]:
            if not (pieces[place].player or pieces[place].club):
                pieces[place] = self.in_context(pieces, place, capitals_count)
        return self.joined_up(pieces)

    def parts(self, token: str) -> list[str]:
        """ "Gibbs-White" and "B.Fernandes" are whole; "saka-palmer" and "ok.thanks" are not."""
        if token[0].isdigit() or not re.search(r"\w[.-]\w", token) or self.player(token).match:
            return [token]
        return re.split(r"([.-])", token)

    def player(self, text: str) -> Found[Player]:
        return find_player(self.snapshot, text, self.owned_ids)

    def first_piece(self, tokens: list[str]) -> tuple[Piece, int]:
        for length in range(len(tokens), 1, -1):
            words = tokens[:length]
            if all(word[0].isalpha() for word in words) and (piece := self.long_name(words)):
                return piece, length
        return self.short_name(tokens[0]), 1

    def long_name(self, tokens: list[str]) -> Piece | None:
        text = " ".join(tokens)
        words, whole = words_of(text), fold(text)
        if whole in self.club_names and len(words[0]) > 2:
            return Piece(text, club=find_club(self.snapshot, text))
        if whole in self.index.reserved and not all(map(is_common, words)):
            return Piece(text, player=self.player(text))
        if fold(" ".join(tokens[1:])) in self.index.reserved and self.is_first_name(tokens[0]):
            return Piece(text, player=self.player(text))  # "Kevin De Bruyne", not Fulham's Kevin.
        # "be to" is not Beto, and "a palmer" is not Alex: an ordinary word must be his in full.
        plain = {word for word in words if is_ordinary(word) and word not in "bfgjmnp"}
        if not plain <= self.index.by_word.keys() or any(w in self.club_names for w in words):
            return None
        found = self.player(text)
        if not found.match or not plain <= self.index.words[found.match.id]:
            return None
        runs_together = found.guessed and any(word in self.index.names for word in words[1:-1])
        return None if runs_together else Piece(text, player=found)

    def short_name(self, token: str) -> Piece:
        word = fold(token)
        if word in self.club_names and (len(word) > 3 or not is_ordinary(word)):
            club = find_club(self.snapshot, token)
            return Piece(token, club=None if club.ambiguous or word == "pool" else club)
        if is_ordinary(word) or is_ordinary(Piece(token).word):
            return Piece(token)
        found = self.player(token)
        if self.stands_alone(word, found):
            return Piece(token, player=found)
        club = find_club(self.snapshot, token)
        return Piece(token, club=club if club.match and len(word) > 4 else None)

    def stands_alone(self, word: str, found: Found[Player]) -> bool:
        """Whether a word that is in no dictionary is a name wherever it comes."""
        kind = self.kind_of(word)
        if kind >= Kind.SURNAME or (word in self.index.reserved and len(word) > 2):
            return True
        if found.match is None:
            return False
        # A first name may as well be a rival's, and a guess any slip of the thumb.
        needed = FAMOUS if kind == Kind.FIRST_NAME or len(word) < 4 else KNOWN
        return self.fame(found) >= (needed if len(word) < 7 else 0)

    def in_context(self, pieces: list[Piece], place: int, capitals_count: bool) -> Piece:
        """A doubtful word is a name only where the words on both sides of it leave room for one."""
        piece, word = pieces[place], fold(pieces[place].text)
        if len(word) < 2 or not word.isalpha():
            return piece
        spot = Spot([other.word for other in pieces], place)
        stressed = capitals_count and piece.text[0].isupper() and spot.before not in ".?!"
        if word in self.club_names:
            named = (stressed and piece.text.isupper()) or spot.suits_a_club
            return replace(piece, club=find_club(self.snapshot, word)) if named else piece
        kind = self.kind_of(word)
        named: object
        lesser = kind < Kind.INITIALS and word not in self.index.reserved
        if lesser and is_common(word):
            return piece
        found = self.player(piece.text)
        if lesser and is_ordinary(word):  # "Gab", but not "bench" for a misspelt Benda.
            named = found.match and not found.guessed and self.fame(found) >= FAMOUS
            named = named and (spot.is_open or spot.is_sure)
        elif lesser:
            # A first name, a rare player misspelt, or somebody from outside the game.
            known = found.match or found.ambiguous
            named = len(word) > 3 and spot.is_open and (spot.is_sure or (known and spot.is_alone))
            named = named and (known or stressed or spot.is_paired)
        elif is_common(word):
            likely = spot.is_sure or self.fame(found) >= KNOWN or (spot.is_alone and found.match)
            named = (stressed and found.match) or (spot.is_open and likely)
        else:
            named = spot.is_open or stressed or (kind < Kind.ALIAS and self.fame(found) >= FAMOUS)
        return replace(piece, player=found) if named else piece

    def joined_up(self, pieces: list[Piece]) -> list[Piece]:
        joined: list[Piece] = []
        for piece in pieces:
            bracketed = piece.club and len(joined) > 1 and joined[-1].text == "("
            back = 2 if bracketed else 1
            if joined and (whole := self.as_one(joined[-back], piece)):
                joined[-back:] = [whole]
            else:
                joined.append(piece)
        return joined

    def as_one(self, left: Piece, right: Piece) -> Piece | None:
        text = f"{left.text} {right.text}"
        shared = left.player or right.player
        if (left.club or right.club) and shared and shared.candidates:  # "Ipswich's Palmer"
            return Piece(text, player=found) if (found := self.player(text)).match else None
        if not right.player or left.club or self.fame(right.player) >= FAMOUS:
            return None
        # "Darwin Nunez" is one absent player, and not Ipswich's Núñez.
        return Piece(text, player=self.player(text)) if self.is_first_name(left.text) else None

    def is_first_name(self, token: str) -> bool:
        """And not one that names somebody by itself, as "Bruno" does."""
        word = fold(token)
        given = word in self.index.first_names and not is_common(word)
        match = self.player(token).match if given else None
        return given and not (match and self.index.fame[match.id] >= KNOWN)

    def kind_of(self, word: str) -> float:
        return max(self.index.names.get(word, {}).values(), default=0.0)

    def fame(self, found: Found[Player]) -> float:
        player = found.match or next(iter(found.candidates), None)
        if player is None:
            return 0
        return FAMOUS if player.id in self.owned_ids else self.index.fame[player.id]


@dataclass(frozen=True)
class Spot:
    """A place in a sentence, judged by the words around it."""

    words: list[str]
    place: int

    def at(self, offset: int) -> str:
        place = self.place + offset
        return self.words[place] if 0 <= place < len(self.words) else "."

    @property
    def before(self) -> str:
        return self.at(-1)

    @property
    def is_open(self) -> bool:
        fits_before = self.before in ordinary.BEFORE or not self.before.islower()
        fits_after = self.at(1) in ordinary.AFTER or not self.at(1).islower()
        counted = self.before[0].isdigit() and not self.is_paired  # "0.5 cash"
        return fits_before and fits_after and not counted and not self.in_idiom

    @property
    def in_idiom(self) -> bool:
        start = sum(len(word) + 1 for word in self.words[: self.place])
        idioms = ordinary.IDIOMS.finditer(" ".join(self.words))
        swapped = self.at(1) in ("to", "out") and PLAYER in (self.at(2), self.at(3))
        return any(idiom.start() <= start < idiom.end() for idiom in idioms) and not swapped

    @property
    def is_paired(self) -> bool:
        return self.before == PLAYER == self.at(1) or any(
            self.at(side) in ordinary.JOINING and self.at(2 * side) == PLAYER for side in (-1, 1)
        )

    @property
    def is_sure(self) -> bool:
        cued = self.before in ordinary.BEFORE_SURELY or self.at(1) in ordinary.AFTER_SURELY
        return cued or self.is_paired

    @property
    def is_alone(self) -> bool:
        return sum(word[0].isalpha() for word in self.words) == 1

    @property
    def suits_a_club(self) -> bool:
        """For "new", "sun" and "pool": against someone, or first in "pool fixtures"."""
        against = {self.before, self.at(1)} & {"v", "vs", "against"} and self.is_open
        leads = not self.before.islower() and self.at(1) in ("fixtures", "next", "def", "defence")
        return bool(against or leads)
