"""What a number measures, told from the words beside it or from the name of its field."""

import re
from functools import lru_cache

Measures = frozenset[str]

MONEY, PERCENT, RANK = "money", "percent", "rank"
UNKNOWN: Measures = frozenset()
SIGNED = (frozenset([MONEY]), frozenset([PERCENT]))

# Where two could match at one place, the earlier wins: "expected goals" is not "goals".
WORDS = {
    "xgi": r"xgi|expected (?:goal )?involvements?",
    "xg": r"xg[ca]?(?: conceded)?|expected goals?(?: conceded)?",
    "xa": r"xa|expected assists?",
    "minutes": r"(?:expected |x)?min(?:ute)?s?|minut(?:os|en|i)",
    "involvements": r"(?:goal )?(?:involvements?|contributions)|returns",
    "defending": r"defcons?|(?:defensive )?actions?|defensive contributions?",
    "goals": r"goals?|gol(?:e?s|os)?|buts|toren?",
    "conceded": r"conceded?|conceding",
    "assists": r"assists?|ass?ist[eê]ncias?|passes décisives|vorlagen",
    "clean sheets": r"clean sheets?",
    "bonus": r"bonus|bps",
    "points": r"point(?:s|er)?|pts?|xp(?:ts)?|ppg|project(?:s|ed|ions?)?|gains?|hauls?"
    r"|p[uo]ntos?|punti|punkten?",
    "expected": r"expected",
    "scored": r"scored|scoring",
    "form": r"form",
    "saves": r"saves(?! you| £)",
    "matches": r"matches|games|appearances",
    "starts": r"starts|started",
    "cards": r"yellows?|red cards?|bookings?",
    "transfers": r"(?:free )?transfers?|fts?",
    "difficulty": r"difficulty|fdr|rated",
    "wins": r"wins|won",
    "draws": r"draws|drawn",
    "losses": r"losses|defeats|lost",
    MONEY: r"price|in the bank|itb|budget|cheaper|dearer",
    PERCENT: r"pct|percent|chance|ownership|owned",
    RANK: r"ranks?|ranked|position|places?",
}
CUE = re.compile(r"\b(?:" + "|".join(f"({words})" for words in WORDS.values()) + r")\b", re.I)
NAMES = list(WORDS)
# What these may mean, where no other word says.
VAGUE = {"expected": {"points", "minutes", "xg", "xa", "xgi"}, "scored": {"points", "goals"}}
# A fixture's label ends in its difficulty.
FIELDS = {"fixtures": "difficulty", "next_match": "difficulty", "scored": "goals"}
FIELDS |= dict.fromkeys(["appearance", "attack", "clean_sheet", "other"], "points")
FIELDS |= {
    "played": "matches",
    "cost": "price",
    "expected_total": "points",
    "starts": "starts matches",
}
FIELDS |= {"conceded": "goals conceded", "xg_against_per_match": "xg, conceded"}


def measures_in(words: str) -> Measures:
    found = frozenset(NAMES[(cue.lastindex or 0) - 1] for cue in CUE.finditer(words))
    return found.difference(VAGUE) or UNKNOWN.union(*(VAGUE[word] for word in found))


@lru_cache(maxsize=2048)
def measures_of_field(field: str) -> Measures:
    measures = measures_in(FIELDS.get(field, field).replace("_", " ").replace("bank", "price"))
    return measures & {PERCENT} or measures


def agree(ours: Measures, theirs: Measures) -> bool:
    """A number whose measure we cannot tell may be anything that is written with no sign."""
    if ours and theirs:
        return not ours.isdisjoint(theirs)
    return theirs not in SIGNED
