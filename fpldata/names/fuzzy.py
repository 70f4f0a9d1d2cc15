"""Who might be meant by a name that nobody bears: its start, its pet form or a misspelling."""

import re
from bisect import bisect_left
from collections.abc import Mapping
from itertools import chain, takewhile

from rapidfuzz import process
from rapidfuzz.distance import OSA

from fpldata.names.index import FAMOUS, KNOWN, PARTICLES, Kind, NameIndex
from fpldata.names.spelling import edit_distance, is_misspelling, phonetic_key
from fpldata.names.stopwords import is_ordinary, is_surname

Weights = dict[int, float]  # How well a name fits, by player id.

# A rare name is likelier to be a footballer from elsewhere than a slip for a reserve, so the
# looser a guess, the better known its player must be. The levels in `popularity_for_typo`
# were tuned on `benchmarks.names`.
NOBODY = float("inf")
MAX_WORDS_TO_GUESS = 4  # Nobody types a longer name, unless by copying it.
PET_ENDING = re.compile(r"(.{3,}?)(?:ers|ie|y|s)")


def by_start(index: NameIndex, typed: str) -> Weights:
    """Szobo and Gyok, but not Roberts for Robertson."""
    weights = starting_with(index, typed)
    if not is_surname(typed):
        return weights
    return {i: w for i, w in weights.items() if len(typed) < 5 and index.popularity[i] >= FAMOUS}


def by_cut_name(index: NameIndex, typed: str) -> Weights:
    """ "Gibbs-Wh…": a screen cuts short the name that it shows, which is never a first name."""
    return {i: w for i, w in starting_with(index, typed).items() if w >= Kind.SURNAME}


def by_pet_name(index: NameIndex, typed: str) -> Weights:
    """Tarks, Rashy and Madders."""
    pet = PET_ENDING.fullmatch(typed)
    if not pet or len(phonetic_key(pet[1])) > 4 or is_surname(typed):
        return {}
    stems = pet[1], re.sub(r"([^aeiou])\1$", r"\1", pet[1])
    weights = next(filter(None, (starting_with(index, stem) for stem in stems)), {})
    return {i: weight for i, weight in weights.items() if index.popularity[i] >= KNOWN / 2}


def starting_with(index: NameIndex, start: str) -> Weights:
    if len(start) < 3:
        return {}
    later = (
        index.in_order[place]
        for place in range(bisect_left(index.in_order, start), len(index.in_order))
    )
    weights: Weights = {}
    for name in takewhile(lambda name: name.startswith(start), later):
        for player_id, kind in index.names[name].items():
            # "Jack Grealish" starts with "jac" only because his first name does.
            whole_word = name in index.words[player_id] or kind is Kind.SHOWN
            if whole_word and kind not in (Kind.INITIALS, Kind.PART, Kind.ALIAS):
                weights[player_id] = max(kind.value, weights.get(player_id, 0))
    return weights


def by_spelling(index: NameIndex, typed: str, max_edits: int) -> tuple[Weights, Weights]:
    """Those whom it is safe to take this for a misspelling of, and all who look like it."""
    said = phonetic_key(typed)
    names = find_near(typed, index.spellings_by_length, max_edits)
    for key in find_near(said, index.sounds_by_length, max_edits):
        names += index.by_sound[key]
    safe: Weights = {}
    alike: Weights = {}
    for name in set(names):
        apart = min(edit_distance(typed, name), edit_distance(said, phonetic_key(name)) + 0.5)
        for player_id, kind in index.names[name].items():
            weight = min(kind.value, 1) * 0.02**apart
            if kind >= Kind.SURNAME and is_misspelling(typed, name):
                alike[player_id] = max(weight, alike.get(player_id, 0))
            if index.popularity[player_id] >= popularity_needed(typed, name, kind, apart):
                safe[player_id] = max(weight, safe.get(player_id, 0))
    return safe, alike


def find_near(text: str, by_length: Mapping[int, list[str]], max_edits: int) -> list[str]:
    """Those within an edit distance, which their lengths must be within too."""
    lengths = range(len(text) - max_edits, len(text) + max_edits + 1)
    choices = list(chain.from_iterable(by_length.get(length, ()) for length in lengths))
    near = process.extract(text, choices, scorer=OSA.distance, score_cutoff=max_edits, limit=20)
    return [choice for choice, _, _ in near]


def popularity_needed(typed: str, name: str, kind: Kind, apart: float) -> float:
    if is_surname(typed) or is_ordinary(typed):  # Foster is not Forster, but Rodgers is Rogers.
        return KNOWN if apart < 1 and kind >= Kind.SURNAME else NOBODY
    if kind is Kind.SHOWN or kind is Kind.SURNAME:
        return popularity_for_typo(typed, name, apart)
    # Marc and Luka are too many people's names for "Mara" or "Lucca" to mean one of them.
    close = apart < 1 or (apart == 1 and len(name) > 5)
    return FAMOUS / min(kind.value, 1) if close else NOBODY


def popularity_for_typo(typed: str, name: str, apart: float) -> float:
    length = max(len(typed), len(name))
    swapped = sorted(typed) == sorted(name) and apart == 1
    if apart < 1 or swapped:
        return 0.03 if length >= 5 else KNOWN
    if phonetic_key(typed[0]) != phonetic_key(name[0]):
        return KNOWN if apart == 1 and length >= 7 else NOBODY
    if apart == 1:
        return 0.03 if length >= 7 else 0.2 if length == 6 else KNOWN if length == 5 else FAMOUS
    if length >= 9 and apart <= 2:
        return 0.2
    return FAMOUS if length >= 6 and apart < 2 else NOBODY


def by_words(index: NameIndex, words: list[str]) -> tuple[Weights, bool]:
    """Those who bear every word, and whether it took a misspelling to find them."""
    if len(words) > MAX_WORDS_TO_GUESS:
        ids = set.intersection(*(index.by_word.get(word, set()) for word in words))
    else:
        ids = {player_id for word in words for player_id in players_near_word(index, word)}
    for word in sorted(words, key=lambda word: word in index.by_word):  # The strangest first.
        ids = {i for i in ids if word_fit(word, index.words[i])}
    ids = {i for i in ids if not only_lesser_names(index, words, i)}
    fits = {i: [word_fit(word, index.words[i]) for word in words] for i in ids}
    weights = {i: min(fit) * max(fit) for i, fit in fits.items() if sum(fit) >= 0.5}
    return weights, all(min(fits[i]) < SHORTENED for i in weights)


def only_lesser_names(index: NameIndex, words: list[str], player_id: int) -> bool:
    """ "Victor da Silva" is not João Victor Gomes da Silva."""
    kinds = (index.names.get(word, {}).get(player_id) for word in words if word not in PARTICLES)
    return all(kind is Kind.PART for kind in kinds)


def players_near_word(index: NameIndex, word: str) -> set[int]:
    if len(word) < 3:
        return set()
    near = find_near(word, index.words_by_length, max_edits=2)[:8]
    return {player_id for name in near for player_id in index.by_word[name]}


SHORTENED = 0.3
MISSPELT = 0.2


def word_fit(typed: str, names: set[str]) -> float:
    if typed in names:
        return 1
    if any(name.startswith(typed) for name in names):
        return SHORTENED
    # Andy for Andrew, Danny for Daniel, Matt for Matty.
    pet = PET_ENDING.fullmatch(typed)
    if pet and any(name[:3] == typed[:3] for name in names) and len(pet[1]) <= 4:
        return MISSPELT
    return MISSPELT if any(is_misspelling(typed, name) for name in names) else 0
