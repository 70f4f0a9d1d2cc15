"""A ranking's arguments from a few typed words, such as "mids under 6 xgi last 4"."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from chat.tools.registry import Json
from fpldata.names.positions import POSITION_WORDS
from fpldata.stats.measures import Measure

NUMBER = r"£? ?(\d+(?:\.\d+)?)"
BELOW = r"(?:under|below|less than|up to|max|sub|<=?|≤) ?"
ABOVE = r"(?:over|above|more than|at least|min|>=?|≥) ?"
MILLIONS = r"(?: ?(?:m|mil|million)\b)?"
WEEKS = r"(?: ?(?:gws?|gameweeks?|weeks?|games|matches)\b)?"

# Besides each measure's own name.
MEASURE_WORDS = {
    "xp|xpts|ev|expected|projected": Measure.EXPECTED_POINTS,
    "xcs": Measure.EXPECTED_CLEAN_SHEETS,
    "pts|total points": Measure.POINTS,
    "ppg": Measure.POINTS_PER_GAME,
    "scorers|goalscorers": Measure.GOALS,
    "cs|clean sheet": Measure.CLEAN_SHEETS,
    "defcons?|dc|cbit|defensive contributions?": Measure.DEFCON_HIT_PCT,
    "mins": Measure.MINUTES,
    "yellows|bookings": Measure.YELLOW_CARDS,
    "owned|ownership|selected": Measure.OWNED_PCT,
    "bought|transferred in": Measure.NET_TRANSFERS,
    "expensive": Measure.PRICE,
} | {measure.replace("_", " "): measure for measure in Measure}

Meaning = Json | Callable[[float], Json]

# Each is taken out of the text in turn, so the more particular come first.
TERMS: list[tuple[str, Meaning]] = [
    (r"per ?90|p90|/ ?90", {"per": "90"}),
    (r"per (?:million|£?m)|value|ppm", {"per": "million"}),
    (rf"(?:last|past) ?(\d+){WEEKS}", lambda n: {"last_gameweeks": int(n)}),
    (rf"next ?(\d+){WEEKS}", lambda n: {"next_gameweeks": int(n)}),
    (r"(?:this|next) (?:week|gw|gameweek)", {"next_gameweeks": 1}),
    (rf"(?:{ABOVE})?(\d+) ?\+? ?min(?:ute)?s", lambda n: {"min_minutes": int(n)}),
    (r"on (\d+) yellows?(?: cards)?", lambda n: {"yellow_cards": int(n)}),
    (rf"{ABOVE}{NUMBER} ?%(?: owne\w+)?", lambda n: {"min_owned_pct": n}),
    (rf"(?:{BELOW})?{NUMBER} ?%(?: owne\w+)?", lambda n: {"max_owned_pct": n}),
    (rf"{ABOVE}{NUMBER}{MILLIONS}", lambda n: {"min_price": n}),
    (rf"{BELOW}{NUMBER}{MILLIONS}", lambda n: {"max_price": n}),
    (rf"£? ?(\d+\.\d|(?<=£)\d+|\d+(?= ?m\b)){MILLIONS}", lambda n: {"max_price": n}),
    (r"(\d+)", lambda n: {"limit": int(n)}),
    (r"diffs?|differentials?|punts?", {"max_owned_pct": 10}),
    (r"(?:xg )?overperform\w*", {"sort": Measure.GOALS_MINUS_XG.value}),
    (r"(?:xg )?underperform\w*|due", {"sort": Measure.GOALS_MINUS_XG.value, "order": "lowest"}),
    (r"most sold|transferred out", {"sort": Measure.NET_TRANSFERS.value, "order": "lowest"}),
    (r"cheapest", {"sort": Measure.PRICE.value, "order": "lowest"}),
    (r"cheap|budget|enablers?|fodder", {"cheap": True}),
    (r"worst|lowest|fewest|least", {"order": "lowest"}),
    (r"fit|available", {"available_only": True}),
    *(
        (words, {"sort": MEASURE_WORDS[words].value})
        for words in sorted(MEASURE_WORDS, key=len)[::-1]
    ),
    *((word, {"position": position.value}) for word, position in POSITION_WORDS.items()),
]
PATTERNS = [(re.compile(rf"(?<![\w.])(?:{term})(?!\w|\.\d)"), meaning) for term, meaning in TERMS]


@dataclass(frozen=True)
class Criteria:
    arguments: Json
    rest: str  # The words that meant none of them.


def criteria_in(text: str) -> Criteria:
    arguments: Json = {}
    rest = " ".join(re.sub(r"(?<=\d),(?=\d(?!\d))", ".", text.lower()).replace("_", " ").split())
    rest = re.sub(r"(?<=[a-z])-(?=[a-z\d])|(?<=[a-z])(?=[<>£])", " ", rest)
    for pattern, meaning in PATTERNS:
        if found := pattern.search(rest):
            arguments = (meaning(float(found[1])) if callable(meaning) else meaning) | arguments
            rest = f"{rest[: found.start()]} {rest[found.end() :]}"
    return Criteria(arguments, " ".join(rest.split()))


def with_defaults(arguments: Json) -> Json:
    """What a window, a rate or "cheap" implies, where the words do not say."""
    full = {key: value for key, value in arguments.items() if key != "cheap"}
    if arguments.get("cheap"):
        full.setdefault("max_price", 5.0 if full.get("position") in ("GKP", "DEF") else 6.5)
    if "last_gameweeks" in full or full.get("per") == "90":
        full.setdefault("sort", Measure.POINTS.value)
    if full.get("per") == "90" and full["sort"] == Measure.DEFCON_HIT_PCT:
        full["sort"] = Measure.DEFENSIVE_ACTIONS.value
    return full
