"""Which player a name means: the far likelier one, a choice of several, or nobody."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from fpldata.game import Player, Position
from fpldata.names import fuzzy
from fpldata.names.clubs import club_names, find_club
from fpldata.names.found import NameMatch
from fpldata.names.fuzzy import Weights
from fpldata.names.index import FAMOUS, Kind, NameIndex
from fpldata.names.positions import POSITION_WORDS
from fpldata.names.spelling import MAX_LETTERS, fold, words_of
from fpldata.snapshot import Snapshot

LEAD = 4  # How many times likelier than all the others together a match must be.
OWNED = 50  # How much likelier a manager is to mean one of their own players.
MAX_CANDIDATES = 5
MAX_WORDS = 10

LINKING_WORDS = frozenset({"the", "of", "from", "at"})
REFERENCE = re.compile(r"\s*#([0-9]{1,12})\s*")
ELLIPSIS = re.compile(r"\w ?(?:…|\.\.)")
# An armband or a price, as in "Haaland (c)" and "Haaland £14.5m".
TAG = re.compile(r"\((?:v?c|v|tc)\)|(?<![\w.])£?\d{1,2}[.,]\d ?m?(?!\w)", re.IGNORECASE)


def find_player(
    snapshot: Snapshot,
    text: str,
    owned_ids: Collection[int] = (),
    *,
    among: Collection[int] = (),
    positions: Collection[Position] = (),
) -> NameMatch[Player]:
    """Who a name or a `player_reference` means.

    A name may carry a club or a position, as "Palmer (IPS)" and "Villa keeper Martinez" do.
    The hints choose between namesakes, and never turn a name into somebody else's. Owned players
    are only likelier; those `among` the ids and in the `positions` win outright.
    """
    if reference := REFERENCE.fullmatch(text):
        return NameMatch(snapshot.players_by_code.get(int(reference[1])))
    words = words_of(TAG.sub(" ", text)) if len(text.strip()) <= 2 * MAX_LETTERS else []
    if not 0 < len(words) <= MAX_WORDS or sum(map(len, words)) > MAX_LETTERS:
        return NameMatch()
    is_cut_short = ELLIPSIS.search(text) is not None
    found = search_words(PlayerSearch(snapshot, owned_ids, is_cut_short), words)
    if not (found.candidates and found.namesakes and (among or positions)):
        return found
    fitting = {
        player.id
        for player in snapshot.players.values()
        if (not among or player.id in among) and (not positions or player.position in positions)
    }
    narrowed = search_words(PlayerSearch(snapshot, owned_ids, is_cut_short, fitting), words)
    return narrowed if set(narrowed.namesakes) & set(found.namesakes) else found


def player_reference(player: Player) -> str:
    """Stands for a name wherever one is taken, and means the same player in every season."""
    return f"#{player.code}"


def is_club(snapshot: Snapshot, text: str) -> bool:
    """ "CHE" is Chelsea although it starts "Cherki", but a player's own name is never a club."""
    club = find_club(snapshot, text)
    if not club.namesakes:
        return False
    if fold(text) in snapshot.derived(club_names):
        return snapshot.derived(NameIndex).kind_of(fold(text)) < Kind.SURNAME
    player = find_player(snapshot, text)
    return player.guessed or not player.namesakes


def search_words(search: "PlayerSearch", words: list[str]) -> NameMatch[Player]:
    snapshot = search.snapshot
    found = at_his_club(search, words) or search.by_name(words)
    if not found.guessed:
        return found
    for name, fitting in qualified_names(snapshot, words):
        anywhere = search.by_name(name)
        if not (anywhere.match or anywhere.candidates):
            continue
        if (narrowed := search.within(fitting).by_name(name)).match:
            return narrowed
        if not (found.match or found.candidates):
            # "Nunez (Liverpool)" is not Ipswich's Núñez, though he may have moved there.
            elsewhere = (anywhere.match,) if anywhere.match else anywhere.candidates
            found = narrowed if narrowed.ambiguous else NameMatch(None, elsewhere, guessed=True)
    return found if found.match or found.candidates else search.by_one_word(words)


def at_his_club(search: "PlayerSearch", words: list[str]) -> NameMatch[Player] | None:
    """Tools pass one another "Palmer (CHE)", which should not cost a search for misspellings."""
    snapshot = search.snapshot
    clubs = snapshot.derived(club_names).get(words[-1], ())
    if len(words) < 2 or not clubs or "".join(words) in search.index.names:
        return None
    matching = search.index.names.get("".join(words[:-1]), {})
    there = [snapshot.players[i] for i, kind in matching.items() if kind >= Kind.SURNAME]
    there = [player for player in there if snapshot.club_of(player) in clubs]
    return NameMatch(there[0]) if len(there) == 1 else None


def unique_name(snapshot: Snapshot, player: Player) -> str:
    """The shortest name that finds this player, whoever asks."""
    club = snapshot.club_of(player).short_name
    for name in (player.name, f"{player.name} ({club})"):
        if find_player(snapshot, name) == NameMatch(player):
            return name
    return f"{player.first_name} {player.second_name} ({club})"


def qualified_names(snapshot: Snapshot, words: list[str]) -> Iterator[tuple[list[str], set[int]]]:
    """Each way to read some words as a club or a position, and the players whom those fit."""
    positions = {POSITION_WORDS[word] for word in words if word in POSITION_WORDS}
    rest = [word for word in words if word not in POSITION_WORDS and word not in LINKING_WORDS]
    players = [p for p in snapshot.players.values() if not positions or p.position in positions]
    for cut in range(1, len(rest)):
        for name, club in ((rest[:cut], rest[cut:]), (rest[cut:], rest[:cut])):
            if clubs := snapshot.derived(club_names).get("".join(club)):
                club_ids = {club.id for club in clubs}
                yield name, {player.id for player in players if player.club_id in club_ids}
    if rest and rest != words:
        yield rest, {player.id for player in players}


class PlayerSearch:
    def __init__(
        self,
        snapshot: Snapshot,
        owned_ids: Collection[int],
        is_cut_short: bool,
        among: set[int] | None = None,
    ) -> None:
        self.snapshot = snapshot
        self.is_cut_short = is_cut_short  # By an ellipsis, as on a narrow screen.
        self.players = snapshot.players
        self.index = snapshot.derived(NameIndex)
        self.owned_ids = owned_ids
        self.among = snapshot.players.keys() if among is None else among

    def within(self, ids: set[int]) -> "PlayerSearch":
        return PlayerSearch(self.snapshot, self.owned_ids, self.is_cut_short, ids & set(self.among))

    def by_name(self, words: list[str]) -> NameMatch[Player]:
        typed = "".join(words)
        matching = {i: k for i, k in self.index.names.get(typed, {}).items() if i in self.among}
        if max(matching.values(), default=0) >= Kind.SURNAME:
            return self.by_surname(matching)
        if self.is_cut_short and (ranked := self.rank(fuzzy.by_cut_name(self.index, typed))):
            return replace(self.choose(ranked), completed=True)
        if typed in self.index.reserved:
            return NameMatch()
        if len(words) > 1 and not matching:
            weights, misspelt = fuzzy.by_words(self.index, words)
            if ranked := self.rank(weights):
                return self.choose(ranked, guessed=misspelt)
            if any(self.index.names.get(word) for word in words if len(word) > len(typed) - 2):
                return NameMatch(guessed=True)  # "Haaland C" is not a misspelling of Haaland.
            return self.by_spelling(typed, max_edits=1)  # Nor "van Ewijk" of van Dijk.
        return self.by_lesser_name(
            matching, fuzzy.by_start(self.index, typed), typed
        ) or self.by_guess(typed)

    def by_one_word(self, words: list[str]) -> NameMatch[Player]:
        """Never a match: "Saka stats" is about Saka, but "Roy Keane" is not Michael."""
        matching = (bearer for word in words for bearer in self.index.names.get(word, {}).items())
        surnames = {i: kind.value for i, kind in matching if kind >= Kind.SURNAME}
        return NameMatch(None, self.shortlist(self.rank(surnames)), guessed=True)

    def by_guess(self, typed: str) -> NameMatch[Player]:
        """One slip is likelier than a pet name, and a pet name than two slips."""
        if (close := self.by_spelling(typed, max_edits=1)).match:
            return close
        pet = self.by_lesser_name({}, fuzzy.by_pet_name(self.index, typed), typed)
        return pet or self.by_spelling(typed, max_edits=2)

    def by_surname(self, matching: dict[int, Kind]) -> NameMatch[Player]:
        ranked = self.rank({i: kind.value for i, kind in matching.items()})
        proper = {i: score for i, score in ranked.items() if matching[i] >= Kind.SURNAME}
        first = next(iter(ranked))
        # "Rayan" is the player shown as Rayan. "Igor" might be, but Igor Thiago is better known.
        if first not in proper and ranked[first] > 2 * max(proper.values()):
            return NameMatch(None, self.shortlist(ranked))
        return self.among_namesakes(proper)

    def among_namesakes(self, ranked: Weights) -> NameMatch[Player]:
        """A lead in ownership is noise, unless one of them is well known or alone has played."""
        if len(ranked) == 1 or any(self.index.popularity[i] >= FAMOUS for i in ranked):
            return self.choose(ranked)
        owned = [self.players[i] for i in ranked if i in self.owned_ids]
        if len(owned) == 1:
            return NameMatch(owned[0], tuple(p for p in self.shortlist(ranked) if p not in owned))
        if [i for i in ranked if self.players[i].minutes] == list(ranked)[:1]:
            return self.choose(ranked)
        return NameMatch(None, self.shortlist(ranked))

    def by_lesser_name(
        self, matching: dict[int, Kind], begun: Weights, typed: str
    ) -> NameMatch[Player] | None:
        starts = {
            i: weight * Kind.FIRST_NAME.value
            for i, weight in begun.items()
            if self.index.popularity[i] * weight >= (0.3 if len(typed) < 5 else 0.1)
        }
        ranked = self.rank(starts | {i: kind.value for i, kind in matching.items()})
        if not ranked:
            return None
        first = next(iter(ranked))
        if matching.get(first) is Kind.PART and self.index.popularity[first] < FAMOUS:
            return NameMatch(None, self.shortlist(ranked))
        return replace(self.choose(ranked), completed=first not in matching)

    def by_spelling(self, typed: str, max_edits: int) -> NameMatch[Player]:
        safe, alike = map(self.rank, fuzzy.by_spelling(self.index, typed, max_edits))
        found = self.choose(dict(sorted((alike | safe).items(), key=lambda s: -s[1])), True)
        if found.match and found.match.id in safe:
            return NameMatch(found.match, guessed=True)
        return NameMatch(None, self.shortlist(safe | alike), guessed=True)

    def rank(self, weights: Weights) -> Weights:
        scores = {
            i: weight * self.index.popularity[i] * (OWNED if i in self.owned_ids else 1)
            for i, weight in weights.items()
            if i in self.among
        }
        return dict(sorted(scores.items(), key=lambda score: (-score[1], score[0])))

    def choose(self, ranked: Weights, guessed: bool = False) -> NameMatch[Player]:
        best, *rest = [*ranked.values()] or [0]
        players = self.shortlist(ranked)
        if players and best >= LEAD * sum(rest):
            return NameMatch(players[0], players[1:], guessed)
        return NameMatch(None, players, guessed)

    def shortlist(self, ranked: Weights) -> tuple[Player, ...]:
        return tuple(self.players[i] for i in list(ranked)[:MAX_CANDIDATES])
