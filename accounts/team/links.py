"""A team's id, from the number or any FPL link that holds it. A link is read, never fetched."""

import re
import unicodedata
from urllib.parse import unquote

from fpldata.managers.squad import MAX_ENTRY_ID

MAX_LINK_LENGTH = 2000
NOT_A_LINK = (
    "That holds no team id. Open Points on FPL's site and paste its address, which looks like"
    " fantasy.premierleague.com/entry/1234567/event/5, or just the number after “entry”."
)

# The site's pages and the API's alike have /entry/ID in their path.
IN_LINK = re.compile(r"(?<![a-z])(?:entry|my-team)\s*/\s*([0-9]+)(?![0-9a-z])")
# Draft and Challenge number their teams apart, so such an id is a stranger's in this game.
OTHER_GAME = re.compile(r"(?:draft|fplchallenge)\.premierleague\.com")
LEAD_IN = r"(?:(?:here'?s|here|this|it'?s|is|link|my|fpl|team|entry|manager|id|number)\b[\s:=]*)*"
NUMBER = re.compile(rf"\W*{LEAD_IN}#?\s*(?<!^-)([0-9]{{1,3}}(?:[ ,.'][0-9]{{3}})+|[0-9]+)\W*")
ONLY_LINK = re.compile(rf"\W*{LEAD_IN}\S*(?:entry|my-team)\s*/\s*[0-9]\S*\W*")


def entry_id_in(text: str) -> int | None:
    plain = tidy(text)
    if OTHER_GAME.search(plain):
        return None
    found = IN_LINK.search(plain) or NUMBER.fullmatch(plain)
    entry_id = int(re.sub(r"\D", "", found[1])) if found else 0
    return entry_id if 0 < entry_id <= MAX_ENTRY_ID else None


def is_only_link(text: str) -> bool:
    """A team's link, with no question beside it."""
    return entry_id_in(text) is not None and ONLY_LINK.fullmatch(tidy(text)) is not None


def is_only_id(text: str) -> bool:
    return entry_id_in(text) is not None and NUMBER.fullmatch(tidy(text)) is not None


def tidy(text: str) -> str:
    """Without the escapes, invisible marks and odd spaces that copying and sharing add."""
    if len(text) > MAX_LINK_LENGTH:
        return ""
    plain = unicodedata.normalize("NFKC", unquote(text)).replace("’", "'")
    return " ".join("".join(c for c in plain if unicodedata.category(c) != "Cf").lower().split())
