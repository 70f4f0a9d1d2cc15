"""Telling Rice from rice: which words are ordinary ones."""

import gzip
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
    bro bruv jesus omg thx wtf yolo
"""
# Two letters that mean something else to a manager, and so are nobody's initials.
ABBREVIATIONS = """
    am bb cb cl cm cs dc dm el eo fa fc fh fk ft fw gk gw id im kj ko lb lm lw og ok ot pk pl pm pp
    rb rm rw st tc tv ty uk vc vs wc wk xa xg xi xp
"""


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


def is_abbreviation(letters: str) -> bool:
    return is_ordinary(letters) or letters in ABBREVIATIONS.split()


def is_surname(word: str) -> bool:
    """Somebody's, though not necessarily a footballer's."""
    return word in word_list("surnames")
