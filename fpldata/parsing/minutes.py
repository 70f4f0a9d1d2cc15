"""How long players are to play: "Saka out, Foden not starting, Haaland 70 mins"."""

from collections.abc import Sequence
from itertools import groupby

from fpldata.parsing.cursor import Cursor, ParseError, Token
from fpldata.parsing.names import NAME, take_names
from fpldata.parsing.numbers import NUMBER, parse_number
from fpldata.parsing.words import AUXILIARIES, NEGATION
from fpldata.snapshot import Snapshot

OUT, BENCHED, STARTS = 0, 15, 85
# The minutes that each means, and that its negation means.
ROLES = {
    r"(?:ruled |left )?out|injured|suspended|banned|unavailable|absent|miss(?:es|ing)?(?: out)?": (
        OUT,
        STARTS,
    ),
    r"(?:(?:starts? |comes )?o(?:n|ff) (?:the )?)?bench(?:ed)?|dropped|rested|rotated|sub|cameo": (
        BENCHED,
        STARTS,
    ),
    r"start(?:s|ing|er)?|nailed(?: on)?": (STARTS, BENCHED),
    r"(?:fully )?fit(?: to (?:play|start))?|available|back|play(?:s|ing)?": (STARTS, OUT),
}
MINUTES = (
    rf"(?:(?:play(?:s|ing)?|gets?) )?(?:about |around |the full )?({NUMBER})(?! ?%)(?: ?min\w*|')?"
)
LENGTHS = {
    r"(?:full|whole) (?:game|match)": 90,
    r"half an hour": 30,
    r"hour": 60,
    r"half(?: a game)?": 45,
    r"no min(?:ute)?s": OUT,
}
ROLE = "|".join([*ROLES, *LENGTHS, rf"{NUMBER} ?min\w*"])  # Any phrase that says how long.


def take_minutes(cursor: Cursor, snapshot: Snapshot, about: Sequence[str] = ()) -> dict[str, int]:
    """Minutes a match, by name as typed. `about` are those meant if the text names nobody."""
    said = [(found, parse_number(found[1])) for found in cursor.take_all(MINUTES)]
    for words, length in LENGTHS.items():
        phrases = cursor.take_all(rf"(?:(?:plays?|gets?) )?(?:an? |the )?{words}")
        said += [(found, length) for found in phrases]
    for words, (plain, negated) in ROLES.items():
        phrases = cursor.take_all(rf"({NEGATION} {AUXILIARIES})?(?:{words})")
        said += [(found, negated if found[1] else plain) for found in phrases]
    roles = [Token(*found.span(), "role", str(minutes)) for found, minutes in said]
    named = take_names(cursor, snapshot) or [Token(0, 0, NAME, name) for name in about]
    tokens = sorted(roles + named)
    runs = [list(run) for _, run in groupby(tokens, lambda token: token.kind)]
    minutes: dict[str, int] = {}
    # Names and roles take turns, and either may come first.
    for pair in zip(runs[::2], [*runs[1::2], []], strict=False):
        names, roles = pair if pair[0][0].kind == NAME else pair[::-1]
        # "Starts, and plays 60" is 60.
        figures = {int(role.text) for role in roles}
        figures = figures - {STARTS} or figures
        if not names or len(figures) != 1:
            cursor.finish()
            raise ParseError("Say who, and one figure for how long he plays.")
        minutes |= dict.fromkeys((name.text for name in names), figures.pop())
    return minutes
