"""Telling Rice from rice: which words are ordinary ones, and where such a word is a name."""

import gzip
import re
from functools import cache
from importlib.resources import files

from fpldata.names.positions import POSITION_WORDS

# What managers type that no dictionary holds.
SLANG = """
    afcon baps bgw bgws bps btw cant capped capping cbit cos cuz defcon defcons dgw dgws didnt diff
    diffs doesnt dont elo fdr fpl fts gameweek gameweeks gonna gws havent hes idk ill imo isnt itb
    ive kneejerk kneejerking lads lmao lol mins oop pls plz ppg ppm prem pts presser pressers rmt
    sgw shouldnt tbh tho tmrw tues thurs wanna whats whens whos wildcard wildcarding wont xga xgc
    xgi xmins xpts yeah mon tue wed thu fri sat jan feb mar apr aug sep sept oct nov dec ucl
"""

# Beside one of these, a word is very likely a player.
VERBS = """
    sell selling sold buy buying bought captain captaining cap bench benching drop dropping ditch
    replace replacing own owning compare than
"""
PREDICATES = """
    fit injured injury nailed flagged suspended benched banned worth replacement replacements
    starting playing fixtures stats minutes form price owners
"""
# Beside one of these, a word may be a player. Beside any other word, it is not.
MAY_PRECEDE = """
    is has does did will can should if about on for to or and vs v versus over with in out get
    start starting play keep keeping hold holding got have how hows whos whats why when of
"""
MAY_FOLLOW = """
    is has or and vs v versus over to for in out a an any as at this next still back now yet good
    ok going get gets getting got start starts play plays been be score scoring record home on
    instead then though doing looks looking too but if before after
"""
JOINING = frozenset(
    {"or", "and", "vs", "v", "versus", "over", "to", "for", ",", "/", ">", "+", "&"}
)
IDIOMS = re.compile(
    r"\b(cash (in|out|to|for (?:a|an|next))|(low|short|tight) o[nf] cash|(keep|hold|have|got) cash"
    r"|(or|to|and) burn|burn (a|an|or)|on wood|to mount|neither .* nor)\b"
)

BEFORE_SURELY, AFTER_SURELY = frozenset(VERBS.split()), frozenset(PREDICATES.split())
BEFORE = BEFORE_SURELY | frozenset(MAY_PRECEDE.split())
AFTER = AFTER_SURELY | frozenset(MAY_FOLLOW.split())


@cache
def word_list(name: str) -> frozenset[str]:
    packed = files("fpldata.names").joinpath(f"words/{name}.txt.gz").read_bytes()
    return frozenset(gzip.decompress(packed).decode().split())


@cache
def common_words() -> frozenset[str]:
    return word_list("common") | {*SLANG.split(), *POSITION_WORDS}


def is_common(word: str) -> bool:
    return word in common_words() or len(word) < 2 or not word.isalpha()


def is_ordinary(word: str) -> bool:
    return is_common(word) or word in word_list("rarer")


def is_surname(word: str) -> bool:
    """Somebody's, though not necessarily a footballer's."""
    return word in word_list("surnames")
