"""Clubs by FPL's name, a word or the start of it, a nickname, or a misspelling of any."""

from collections import defaultdict

from fpldata.game import Club
from fpldata.names.aliases import CLUB_ALIASES
from fpldata.names.found import NameMatch
from fpldata.names.spelling import MAX_LETTERS, fold, is_misspelling, words_of
from fpldata.snapshot import Snapshot

# Each belongs to many clubs, so it names none unless an alias says so.
SHARED_WORDS = frozenset({"city", "united", "utd", "town", "west", "man", "ham", "crystal"})
PADDING = frozenset({"the", "fc"})


def club_names(snapshot: Snapshot) -> dict[str, tuple[Club, ...]]:
    """The clubs that bear each folded name: none, for one that is not in this season's league."""
    codes: dict[str, set[int]] = defaultdict(set)
    for code, aliases in CLUB_ALIASES.items():
        for alias in aliases.split(","):
            codes[fold(alias)].add(code)
    clubs = snapshot.clubs.values()
    for club in clubs:
        for name in {club.name, club.short_name, *words_of(club.name)} - SHARED_WORDS:
            codes[fold(name)].add(club.code)
    return {name: tuple(c for c in clubs if c.code in held) for name, held in codes.items()}


def find_club(snapshot: Snapshot, text: str) -> NameMatch[Club]:
    names = snapshot.derived(club_names)
    typed = "".join(word for word in words_of(text.strip()[:MAX_LETTERS]) if word not in PADDING)
    if typed in names:
        return one_of(names[typed])
    if len(typed) >= 3 and (longer := [name for name in names if name.startswith(typed)]):
        return one_of(tuple(club for name in longer for club in names[name]))
    near = [n for n in names if len(n) >= 5 and n[0] == typed[:1] and is_misspelling(typed, n)]
    return one_of(tuple(club for name in near for club in names[name]), guessed=True)


def one_of(clubs: tuple[Club, ...], guessed: bool = False) -> NameMatch[Club]:
    distinct = tuple(dict.fromkeys(clubs))
    if len(distinct) == 1:
        return NameMatch(distinct[0], guessed=guessed)
    return NameMatch(candidates=distinct, guessed=guessed)
