"""How a request was read, in words for its card, and whether its tool can take it."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils.text import Truncator
from pydantic import ValidationError

from chat.tools.calls import Call
from chat.tools.registry import all_tools
from fpldata.parsing.cursor import ParseError
from fpldata.rules.chips import CHIP_NAMES

# By argument. Any other is given as its name and its value.
WORDING = {
    **dict.fromkeys(["names", "players", "clubs", "position", "kind", "chip", "chips"], "{}"),
    **dict.fromkeys(["gameweek", "chip_gameweek"], "GW{}"),
    **dict.fromkeys(["gameweeks", "next_gameweeks", "horizon"], "{} gameweek{s}"),
    **dict.fromkeys(["ban", "exclude_clubs"], "without {}"),
    **dict.fromkeys(["name", "prices", "minutes"], "{}"),
    "until_gameweek": "until GW{}",
    "choice": "{}",
    **dict.fromkeys(["action", "part"], "{}"),
    "until": "up to GW{}",
    "returns_pct": "returns changed by {}%",
    "postponed_to": "postponed to GW{}",
    "projections_weight_pct": "your projections at {}%",
    "ideas": "{}",
    "topic": "{}",
    "price": "at £{}m",
    "from_gameweek": "from GW{}",
    "buy_by_gameweek": "by GW{}",
    "last_gameweeks": "last {} gameweek{s}",
    "bank": "£{}m in the bank",
    "leave_in_bank": "leave £{}m in the bank",
    "budget": "a budget of £{}m",
    "free_transfers": "{} free transfer{s}",
    "max_hits": "at most {} hit{s} in a gameweek",
    "max_moves": "at most {} transfer{s}",
    "max_moves_this_week": "at most {} transfer{s} this week",
    "min_price": "£{}m or more",
    "max_price": "£{}m or less",
    "min_owned_pct": "owned by {}% or more",
    "max_owned_pct": "owned by {}% or less",
    "min_minutes": "{} minutes or more",
    "sort": "by {}",
    "order": "{} first",
    "limit": "top {}",
    "remind_hours": "remind {} h before",
}
# The card itself shows all that these say.
EVIDENT = {
    *["names", "squad", "typed", "ids", "restore", "team", "entry", "action", "remove", "tier"],
    *["after_plan", "how_sure"],
}
NOTED = {"no_chips"}  # The reader's own notes say these as they were put.
# Asking for more of these than there can be gets the most that there is.
CAPPED = {"gameweeks", "next_gameweeks", "horizon", "last_gameweeks", "last_matches", "limit"}


def with_reading(call: Call, notes: Sequence[str] = ()) -> Call:
    """Raises ParseError, in the user's terms, for an argument that the tool would reject."""
    try:
        all_tools()[call.name].arguments.model_validate(call.arguments)
    except ValidationError as error:
        mistake = error.errors()[0]
        name, limits = str(mistake["loc"][0]), mistake.get("ctx", {})
        asked = Truncator(describe_argument(name, call.arguments.get(name))).chars(60)
        if name not in CAPPED or "le" not in limits:
            raise ParseError(f"“{asked}” {describe_limit(limits)}.") from None
        capped = replace(call, arguments=call.arguments | {name: limits["le"]})
        note = f"you asked for {asked}, and {limits['le']} is the most"
        return with_reading(capped, [note, *notes])
    if not notes and call.arguments.keys() <= EVIDENT:
        return call
    shown = call.arguments.keys() - EVIDENT - NOTED | {"names"}
    parts = [describe_argument(*each) for each in call.arguments.items() if each[0] in shown]
    return replace(call, reading="; ".join([*parts, *notes]))


def describe_limit(limits: dict[str, object]) -> str:
    if "max_length" in limits:
        return f"is too long: the most is {limits['max_length']}"
    if "le" in limits:
        return f"is too high: the most is {limits['le']:g}"
    return f"is too low: the least is {limits['ge']:g}" if "ge" in limits else "cannot be used here"


def describe_argument(name: str, value: object) -> str:
    label = name.replace("_", " ")
    if value is True:
        return label
    wording = "{} minutes" if name == "minutes" and isinstance(value, int) else WORDING.get(name)
    words = (wording or f"{label} {{}}").format(describe_value(value), s="" if value == 1 else "s")
    return words.replace("at most 0 ", "no ").replace(".0%", "%")


def describe_value(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(describe_value, value))
    if isinstance(value, dict):
        return " ".join(describe_argument(*each) for each in value.items())
    chips: dict[str, str] = {chip.value: name for chip, name in CHIP_NAMES.items()}
    return chips.get(str(value), str(value).replace("_", " "))
