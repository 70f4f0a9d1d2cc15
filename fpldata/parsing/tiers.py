"""A tier of the overall league as people type it: "top 10k", "100,000", "the top million"."""

from collections.abc import Sequence

from fpldata.parsing.cursor import Cursor, ParseError
from fpldata.parsing.numbers import NUMBER, parse_number

SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "mil": 10**6, "million": 10**6}
IN_WORDS = rf"(?:top ?)?(?:a )?(?:({NUMBER}) ?)?(hundred )?(thousand|million|mil|(?<=\d)[km]|k)\b"
IN_DIGITS = r"(?:top ?)?(\d{1,3}(?:[,. ]\d{3})+|\d{3,9})\b"
# At the start of a text, what can be neither a count of players nor a price.
BARE_TIER = r"^(?:\d{1,3} ?k|(?:1 ?)?million|1m|10{0,2}(?:,?000){1,2})"


def take_tier(cursor: Cursor, tiers: Sequence[int]) -> int | None:
    if found := cursor.take(IN_WORDS):
        size = parse_number(found[1] or "1") * (100 if found[2] else 1) * SCALES[found[3]]
    elif found := cursor.take(IN_DIGITS):
        size = int("".join(filter(str.isdecimal, found[1])))
    else:
        return None
    if size not in tiers:
        raise ParseError(f"The tiers are the top {'; '.join(f'{tier:,}' for tier in tiers)}.")
    return size
