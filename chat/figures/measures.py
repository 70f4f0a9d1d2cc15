"""What a number measures, told from the words beside it or from the name of its field."""

import re
from functools import lru_cache

Measures = frozenset[str]

MONEY, PERCENT, RANK = "money", "percent", "rank"
UNKNOWN: Measures = frozenset()

# Where two could match at one place, the earlier wins: "expected goals" is not "goals".
WORDS = {
    "xgi": r"xgi|expected (?:goal )?involvements?",
    "xg": r"xg[ca]?(?: conceded)?|expected goals?(?: conceded)?",
    "xa": r"xa|expected assists?",
    "minutes": r"(?:expected |x)?min(?:ute)?s?",
    "involvements": r"(?:goal )?(?:involvements?|contributions)|returns",
    "defending": r"defcons?|(?:defensive )?actions?|defensive contributions?",
    "goals": r"goals?|conceded?|conceding",
    "assists": r"assists?",
    "clean sheets": r"clean sheets?",
    "bonus": r"bonus|bps",
    "points": r"points?|pts?|xp(?:ts)?|ppg|expected|projected|projects|gains?",
    "form": r"form",
    "matches": r"played|matches|games|appearances",
    "starts": r"starts|started",
    "cards": r"yellows?|reds?|bookings?",
    "transfers": r"(?:free )?transfers?|fts?",
    "difficulty": r"difficulty|fdr",
    "wins": r"wins|won",
    "draws": r"draws|drawn",
    "losses": r"losses|defeats|lost",
    MONEY: r"price|bank|itb|budget|cheaper|dearer",
    PERCENT: r"pct|percent|chance|ownership|owned",
    RANK: r"rank|position|place",
}
CUE = re.compile(r"\b(?:" + "|".join(f"({words})" for words in WORDS.values()) + r")\b", re.I)
NAMES = list(WORDS)
# A fixture's label ends in its difficulty.
FIELDS = {"fixtures": "difficulty", "next_match": "difficulty", "scored": "goals"}


def measures_in(words: str) -> Measures:
    return frozenset(NAMES[(cue.lastindex or 0) - 1] for cue in CUE.finditer(words))


@lru_cache(maxsize=2048)
def measures_of_field(field: str) -> Measures:
    return measures_in(FIELDS.get(field, field).replace("_", " "))


def agree(ours: Measures, theirs: Measures) -> bool:
    """A number whose measure we cannot tell may be anything."""
    return not ours or not theirs or not ours.isdisjoint(theirs)
