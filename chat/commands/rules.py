"""The slash command for the rules."""

from chat.commands.registry import command
from chat.commands.text import CommandText, given
from chat.tools.calls import Call
from chat.tools.rules import RuleTopic
from fpldata.parsing.chips import CHIP
from fpldata.parsing.positions import POSITION

# The first that is named wins, so "do I keep my transfers on a wildcard" is about transfers.
TOPICS: dict[RuleTopic, str] = {
    "defcon": r"defcons?|dc|cbit|defensive(?: \w+)?|tackles|recoveries",
    "bonus": r"bonus|bps|baps",
    "clean_sheets": r"clean sheets?|cs|(?:goals? )?conced\w+",
    "assists": r"assists?",
    "transfers": r"(?:free )?transfers?|fts?|(?<!free )hits?",
    "chips": rf"chips?|(?:{CHIP})s?",
    "saves": r"(?:penalty )?saves?",
    "goals": r"(?:own )?goals?|pens?|penalt\w+",
    "cards": r"(?:yellow|red)s?(?: cards?)?|cards?|bookings?|bans?|suspen\w+",
    "prices": r"(?:sell\w* )?prices?|profit|value|sell[ -]on",
    "captain": r"(?:vice[ -]?)?captain\w*|vice|vc|armband",
    "substitutes": r"(?:auto[ -]?)?sub(?:s|stitut\w+)?|bench",
    "minutes": r"minutes?|mins|appearances?",
    "squad": r"squad|budget|formations?|clubs?|(?:same|one|per) team|limit",
}


@command("[subject]", "defcon", topic=rf"rules?|scoring|points?|many|much|works?|{POSITION}")
def rules(text: CommandText) -> list[Call]:
    """How points are scored, and the other rules"""
    named = [topic for topic, words in TOPICS.items() if text.take_all(words)]
    return [Call("get_rules", given(topic=named[0] if named else None))]
