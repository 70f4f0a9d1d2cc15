"""Every name that a player goes by, derived from FPL's four name fields."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum

from fpldata.game import Player, Status
from fpldata.names.aliases import PLAYER_ALIASES, WELL_KNOWN
from fpldata.names.spelling import fold, phonetic_key, words_of
from fpldata.names.stopwords import is_abbreviation
from fpldata.snapshot import Snapshot, grouped

PARTICLES = frozenset({"van", "von", "de", "den", "der", "da", "di", "do", "dos", "le", "el", "al"})
# Of well-known players whose surname somebody else in the game may bear.
FIRST_NAMES = frozenset({"andre", "bernardo", "darwin", "luis"})
CHEAP_TENTHS = 50
# Levels of `popularity`: about 1% ownership at £5.0m, and 5%.
KNOWN = 1.0
FAMOUS = 5.0


class Kind(float, Enum):
    """A way of naming a player, and how readily people name him so."""

    ALIAS = 20.0
    SHOWN = 1.01  # As FPL shows him.
    SURNAME = 1.0  # With or without his first name.
    INITIALS = 0.5
    FIRST_NAME = 0.1
    PART = 0.02  # A middle name, a second surname, or one half of a double one.


KindsByPlayer = dict[int, Kind]


class NameIndex:
    def __init__(self, snapshot: Snapshot) -> None:
        names: dict[str, KindsByPlayer] = defaultdict(dict)
        by_word: dict[str, set[int]] = defaultdict(set)
        self.words: dict[int, set[str]] = {}
        for player in snapshot.players.values():
            for name, kind in names_of(player):
                names[name][player.id] = max(kind, names[name].get(player.id, kind))
            self.words[player.id] = all_words(player)
            for word in self.words[player.id]:
                by_word[word].add(player.id)
        for player in snapshot.players.values():
            letters = "".join(word[0] for word in words_of(player.name))
            if len(letters) == 2 and popularity(player) >= KNOWN and not is_abbreviation(letters):
                names[letters].setdefault(player.id, Kind.INITIALS)  # VH, DH and BF.
        names.pop("", None)
        self.names, self.by_word = dict(names), dict(by_word)
        self.in_order = sorted(self.names)
        self.words_by_length = grouped(self.by_word, len)
        # Initials are too short to be misspelt, and nobody is known by a misspelt middle name.
        spellings = [
            name
            for name, matching in self.names.items()
            if set(matching.values()) - {Kind.INITIALS, Kind.PART} and len(name) >= 4
        ]
        self.by_sound = grouped(spellings, phonetic_key)
        self.spellings_by_length = grouped(spellings, len)
        self.sounds_by_length = grouped(self.by_sound, len)
        self.popularity = {player.id: popularity(player) for player in snapshot.players.values()}
        self.first_names = {fold(p.first_name) for p in snapshot.players.values()} | FIRST_NAMES
        listed = [WELL_KNOWN, *PLAYER_ALIASES.values()]
        self.reserved = {fold(name) for names in listed for name in names.split(",")}

    def kind_of(self, name: str) -> float:
        """The readiest way in which a folded name names anybody, or 0."""
        return max(self.names.get(name, {}).values(), default=0.0)


def popularity(player: Player) -> float:
    """How often managers ask about him. Price counts, since bench fodder is owned unthought of."""
    talk = (player.ownership_percent + 0.3) * (player.price_tenths / CHEAP_TENTHS) ** 3
    return talk / 5 if player.status is Status.GONE else talk


def aliases_of(player: Player) -> list[str]:
    return PLAYER_ALIASES.get(player.code, "").split(",")


def all_words(player: Player) -> set[str]:
    full = f"{player.name} {player.first_name} {player.second_name} {player.known_name}"
    one_word_aliases = [alias for alias in aliases_of(player) if len(alias.split()) == 1]
    joined = [fold(part) for part in full.split()]
    return {*words_of(full), *map(fold, one_word_aliases), *joined} - {""}


def names_of(player: Player) -> Iterator[tuple[str, Kind]]:
    first, surnames = words_of(player.first_name), surnames_of(player)
    yield from ((word, Kind.PART) for word in all_words(player) - PARTICLES if len(word) > 2)
    yield from ((fold(name), Kind.FIRST_NAME) for name in (*first[:1], player.first_name))
    yield from ((letters, Kind.INITIALS) for letters in initials_of(player))
    for surname in surnames:
        yield surname, Kind.SURNAME
        yield "".join(first[:1]) + surname, Kind.SURNAME
    yield fold(player.first_name + player.second_name), Kind.SURNAME
    yield fold(player.known_name), Kind.SURNAME
    yield fold(player.name), Kind.SHOWN
    yield from ((fold(alias), Kind.ALIAS) for alias in aliases_of(player))


def surnames_of(player: Player) -> set[str]:
    """Of "Raya Martín" only Raya, which FPL shows; of "van Dijk", with and without the van."""
    shown = [word for word in words_of(player.name) if len(word) > 2 or word in PARTICLES]
    parts = [fold(part) for part in player.second_name.split()]
    proper = [part for part in parts if part not in PARTICLES]
    known = [fold(part) for part in player.known_name.split()[1:]]
    in_use = [part for part in proper if part in (*shown, *known, "".join(shown))]
    surnames = {"".join(parts), "".join(shown), "".join(known), *(in_use or proper[:1])}
    return surnames - {"", *words_of(player.first_name)[:1]}


def initials_of(player: Player) -> set[str]:
    """DCL, VVD and NOR from the whole name, VDV from the surname."""
    # Not from names that nobody uses: Igor Jesus Maciel da Cruz is not MDC.
    in_use = fold(player.second_name) in (fold(player.name), fold(player.name.split(".")[-1]))
    forms = [player.known_name]
    if not has_unused_surname(player):
        forms.append(f"{player.first_name} {player.second_name}")
    forms += [player.second_name] if in_use else []
    parts = (words_of(re.sub(r"['’]", " ", form)) for form in forms)
    return {"".join(word[0] for word in words) for words in parts if 3 <= len(words) <= 4}


def has_unused_surname(player: Player) -> bool:
    """As Buendía Stati has, whom nobody calls EBS."""
    shown, surnames = words_of(player.name), words_of(player.second_name)
    return any(word in shown for word in surnames) and surnames[-1] not in shown
