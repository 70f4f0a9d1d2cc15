"""The few words that hint at a subject. A miss costs one more model call, so they stay few."""

import re
from enum import Enum

from fpldata.parsing.words import NEGATION


class Topic(Enum):
    CAPTAIN = r"cap|capt\w*|capp\w+|armband|skipper|tc|vc|vice|triple(?! up)|\( (?:c|vc) \)"
    LINEUP = r"bench|subs?(?! [-\d£])|start|line ?up|xi|eleven|formation|bb"
    READY = r"g2g|good to go|ready"
    RATING = r"rmt|rate|weak\w*"
    SQUAD = r"team|squad|fts?|free transfers?|bank|itb|chips?|value"
    SELLING = r"sell\w*|replac\w+|alternatives?|ditch|drop|dropping PLAYER|dump|rid|PLAYER out"
    HOLDING = r"keep|hold|stick"
    BUYING = r"buy\w*|bring\w*|afford|transfers?|swap\w*|moves?|hit|roll|early|get PLAYER|PLAYER in"
    SWAP = r"PLAYER (?:[-=] )*(?:>|→|to|for|out) (?:\S+ )?PLAYER"
    DONE = r"already (?!have|got|own)\w+|did|done|made|sold|bought|brought"
    FIXTURES = r"fixtures?|run|ticker|[db]gws?|doubles?|blank(?:s|ing)?|postponed|CLUB next"
    VENUE = r"home|away"
    RECORD = r"(?:vs?|against) (?:the )?CLUB"
    NOT_A_CLUB = rf"{NEGATION} (?:- |from |any )?CLUB"
    DEADLINE = r"deadline"
    TABLE = r"table|standings"
    ANY_CLUBS = r"teams|clubs|sides|defences|attacks|relegat\w+"
    SUMMARY = r"the average|average score|summary|recap"
    PRICES = (
        r"ris(?:e|es|ers|ing)|fall\w*|dropping(?! PLAYER)|going (?:up|down)|price (?:ch|dr)\w+"
        r"|priced|go early"
    )
    ROTATION = r"rotating|rotation pairs?|rotate"
    NEWS = r"news|injur\w+|flag\w*|changed|pressers?"
    LIVE = r"bonus|bps|baps|live|scores|did (?:PLAYER|CLUB)(?! (?:to|for|out|[-=>→]) )|comes? on"
    # Other managers and the user's score are FPL's to tell, so nothing can be had ahead.
    RIVALS = r"(?<!premier )leagues?|ml|h2h|rivals?|rank|arrow"
    SEARCH = r"top|best|most|whos?|which|any\w*|diff\w*|punts?|players|picks|options|\w+est"
    FIRST_PERSON = r"i|im|ive|my|mine"
    OWN = r"my|mine"
    OF_MINE = r"of (?:my|mine)|in my (?:team|squad)|my (?:best|worst|top)"
    PRONOUN = r"he|hes|him|his|they|them|their|both|either"
    FOLLOW_UP = r"^(?:and|now|but|or|vs?|same|(?:what|how) about)|only|just|instead"


PATTERNS = {topic: re.compile(rf"(?<!\S)(?:{topic.value})(?!\S)") for topic in Topic}


def topics_in(outline: str) -> set[Topic]:
    """`outline` is a question with its names blanked, as `Mentions` gives it."""
    return {topic for topic, pattern in PATTERNS.items() if pattern.search(outline)}
