"""More or less from a player or a club: "Salah +20%", "Arsenal's defence 15% worse"."""

from fpldata.forecast.assumptions import ReturnsPart
from fpldata.parsing.cursor import Cursor, ParseError
from fpldata.parsing.numbers import NUMBER, parse_number

PERCENT = rf"({NUMBER}) ?(?:%|per ?cent|pct)"
MORE = r"(?:more|better|higher|stronger|up|plus|boost(?:ed)?|increased?|raised?)"
LESS = r"(?:less|fewer|worse|lower|weaker|down|minus|cut|reduced?|decreased?)"
CONCEDE = r"(?:goals )?conced(?:es?|ed|ing)(?:[\0 ]+goals)?"
FRACTIONS = {r"twice as (?:many|much|good)": 100, r"half as (?:many|much|good)": -50}
CHANGE = rf"[+-] ?{PERCENT}|{PERCENT} (?:{MORE}|{LESS})|(?:{MORE}|{LESS}) [^,;%]{{0,40}}?{PERCENT}"
CHANGE = "|".join([CHANGE, *FRACTIONS])


def take_change(cursor: Cursor) -> int | None:
    """In percent of returns, so conceding more is less. One with no direction is left unread."""
    if not cursor.peek(CHANGE):
        return None
    for words, percent in FRACTIONS.items():
        if not cursor.peek(CONCEDE) and cursor.take(words):
            return percent
    found = cursor.take(rf"[+-] ?{PERCENT}", PERCENT)
    directions = {1 for _ in cursor.take_all(MORE)} | {-1 for _ in cursor.take_all(LESS)}
    if found and found[0][0] in "+-":
        directions.add(1 if found[0][0] == "+" else -1)
    if not found or len(directions) != 1:
        raise ParseError("Say whether it is more or less, and by what percentage.")
    return directions.pop() * parse_number(found[1]) * (-1 if cursor.peek(CONCEDE) else 1)


def take_part(cursor: Cursor) -> ReturnsPart:
    conceding = cursor.take_all(CONCEDE)
    attack = cursor.take_all(r"attack(?:ing)?|goals?|assists?|xg[ia]?|scor(?:es?|ing)(?! .*points)")
    defence = conceding + cursor.take_all(r"defen[cs]e|defensive(?:ly)?|clean sheets?|cs")
    cursor.take_all(r"returns?|points|output|scores?|gets?|keeps?")
    return "both" if bool(attack) == bool(defence) else "attack" if attack else "defence"
