"""Who goes, who comes, who stays and who is to be avoided.

The text is first cut into tokens, each with a letter for its kind. The grammar is then a few
regular expressions over those letters: "sold Saka for Palmer" is "snfn".
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from fpldata.names import find_player
from fpldata.parsing.club_positions import NEW, is_group
from fpldata.parsing.cursor import TAKEN, Cursor, Token, not_understood
from fpldata.parsing.money import AMOUNT, PRICE, parse_tenths
from fpldata.parsing.names import NAME, take_names
from fpldata.parsing.words import AUXILIARIES, NEGATION
from fpldata.snapshot import Snapshot

SELL, BUY, KEEP, AVOID, UNSAID = "s", "b", "k", "x", "u"
MOVE = r"(?:transfer(?:red|ring)?|mov(?:e|ed|ing)|swap(?:ped|ping)?|tak(?:e|en|ing)|took|put)"
VERBS = {
    SELL: r"sell(?:ing)?|sold|drop(?:ped|ping)?|(?:ditch|dump|offload)(?:ed|ing)?|bin(?:ned)?"
    rf"|remov(?:e|ed|ing)|los(?:e|ing)|(?:get(?:ting)?|got) rid(?: of)?|{MOVE} out"
    r"|ship(?:ped)?(?: out)?|replac(?:e|ed|ing)(?= [^,]{1,60} (?:with|by) )",
    KEEP: r"keep(?:ing)?|kept|hold(?:ing)?(?: on ?to)?|held|retain|lock(?:ed)?(?: in)?|stick with",
    BUY: rf"buy(?:ing)?|bought|(?:bring(?:ing)?|brought|get(?:ting)?|got)(?: in)?|{MOVE} in"
    r"|(?:sign|add)(?:ed|ing)?|includ(?:e|ing)|pick(?:ed|ing)?(?: up)?|afford|fund"
    r"|f(?:it|orce)(?: in)?"
    r"|(?:must|to) have|(?:built |build )?around|(?:with|want|need)(?! (?:to|no|not)\b)",
}
PURCHASE = re.compile(r"\b(?:buy|bring|sign|add|get)|\bin$", re.IGNORECASE)
NEGATED = {SELL: KEEP, BUY: AVOID, KEEP: SELL}
ARROW = r"[-=]{0,3}>{1,3}|[→➡⇒➔➜]"
# The more particular come first. Left of ">" is sold and left of "<" is bought; "f" may be either.
SIGNS = [
    (">", rf"{ARROW}|replaced (?:by|with)|(?:makes|made) way for|becomes"),
    ("<", r"<[-=]{1,3}|[←⬅]|instead of|in place of|over|(?<=\()was"),
    *((kind, rf"(?:{NEGATION} {AUXILIARIES}|to )?(?:{verbs})") for kind, verbs in VERBS.items()),
    ("<", r"(?:to )?replac(?:es?|ed|ing)"),
    (AVOID, rf"{NEGATION}|ban(?:ning)?|leave out|stay away from|steer clear of"),
    ("K", r"stays|must stay|untouchable"),
    ("o", r"(?:(?:went|goes|going) )?outs?(?! of)|goes|gone"),
    ("i", r"(?:(?:came|comes|coming) )?ins?(?! (?:the|my)\b)"),
    (">", r"to|into|(?<=[^\W\d] )2(?= [^\W\d])"),
    ("f", r"for|(?<=[^\W\d] )4(?= [^\W\d])"),
    ("r", r"or"),
]
LINKED = re.compile(r"(?P<verb>[sboi]?)(?P<left>n+)(?P<label>[oi]?)(?P<link>[><f])(?P<right>n+)")
# "Keep A, B to C" and "sold A, B in" each leave B to what follows.
LISTED = re.compile(
    r"(?:sn+o|bn+i)(?!n)|[oi]n+(?![><f])|[sbkx]n+(?![><f]|[oi](?!n)|K)|n+[oiK]|n+(?![><f])"
)
SIDES = {"o": SELL, "i": BUY, ">": SELL, "<": BUY, "K": KEEP}


@dataclass
class TypedMoves:
    """Names as typed. `unsaid` are those with no word to say what becomes of them."""

    sold: list[str] = field(default_factory=list)
    bought: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    avoided: list[str] = field(default_factory=list)
    unsaid: list[str] = field(default_factory=list)
    owned_already: list[str] = field(default_factory=list)  # Owned, and not to be bought.
    prices_tenths: dict[str, int] = field(default_factory=dict)


def take_moves(
    cursor: Cursor,
    snapshot: Snapshot,
    owned_ids: Collection[int],
    slots: str | None = None,
    topic: str = "",
) -> TypedMoves:
    """Who is owned settles a doubt, as in "A for B", but never overrules a plain word.

    Phrases that fit the pattern `slots` count as names, and those that fit `topic` are skipped.
    """
    tokens = [Token(*m.span(), "|", "") for m in re.finditer(f"{TAKEN}+", cursor.rest)]
    tokens += cursor.take_tokens(NAME, slots) if slots else []
    prices = cursor.take_all(rf"(?:(paid) |for |at |@ ?)?({PRICE}|(?<=\(){AMOUNT})(?(1)(?: for)?)")
    tokens += [token for kind, pattern in SIGNS for token in cursor.take_tokens(kind, pattern)]
    cursor.take_all(rf"{MOVE}s?|switch(?:ed)?|chang(?:e|ed)|(?:up|down)graded?|went")
    if topic:
        cursor.take_all(topic)
    tokens = list(apply_negations(sorted(tokens + take_names(cursor, snapshot))))
    names = [token for token in tokens if token.kind == NAME]
    owned = [is_owned(snapshot, name.text, owned_ids) for name in names]
    moves = TypedMoves()
    lists = {SELL: moves.sold, BUY: moves.bought, KEEP: moves.kept, AVOID: moves.avoided}
    for name, side, is_own in zip(names, find_sides(cursor, tokens, owned), owned, strict=True):
        # "No Saka" sells him, but "don't buy Saka" says nothing of selling.
        verbs = [token.text for token in tokens if token.kind == AVOID and token < name]
        bars_buying = side == AVOID and PURCHASE.search(verbs[-1])
        if bars_buying and is_group(snapshot, name.text):
            moves.avoided.append(NEW + name.text)
        elif bars_buying and is_own:
            moves.owned_already.append(name.text)
        else:
            lists.get(side, moves.unsaid).append(name.text)
    for found in prices:
        before = [name.text for name in names if name.start < found.start()][-1:]
        after = [name.text for name in names if name.start > found.start()][:1]
        priced = after if found[0].endswith(" for") else before
        if not priced or priced[0] in moves.prices_tenths:
            raise not_understood(cursor.as_typed(found))
        moves.prices_tenths[priced[0]] = parse_tenths(found[2])
    return moves


def is_owned(snapshot: Snapshot, name: str, owned_ids: Collection[int]) -> bool:
    player = find_player(snapshot, name, owned_ids).match if owned_ids else None
    return player is not None and player.id in owned_ids


def apply_negations(tokens: Sequence[Token]) -> Iterator[Token]:
    """A negation reverses its verb, and reaches over "or": "don't sell A or buy B"."""
    negated, previous = False, ""
    for token in tokens:
        kind = token.kind
        if kind in NEGATED:
            carried = negated and previous == "r"
            negated = carried or bool(re.match(f"{NEGATION} ", Cursor(token.text).plain))
            kind = NEGATED[kind] if negated else kind
        elif kind == AVOID:
            negated = True
        if not (negated and kind == "r"):
            yield token._replace(kind=kind)
        previous = token.kind


def find_sides(cursor: Cursor, tokens: Sequence[Token], owned: Sequence[bool]) -> list[str]:
    """A side for each name, in order."""
    shape, at, verb = "".join(token.kind for token in tokens), 0, ""
    if table := re.fullmatch(r"\|*([so][bi]|[bi][so])((?:nn)+)\|*", shape):
        return [SIDES.get(heading, heading) for heading in table[1]] * (len(table[2]) // 2)
    sides: list[str] = []
    while at < len(shape):
        if found := LINKED.match(shape, at):
            left, right = len(found["left"]), len(found["right"])
            if re.match("[oi><f]", shape[found.end() :]):
                right = min(left, right)  # The rest belong to the next transfer.
            verb = found["verb"] or verb
            said = {SIDES.get(k, k) for k in found["verb"] + found["label"] + found["link"]} - {"f"}
            here = owned[len(sides) : len(sides) + left + right]
            buying = BUY in said if len(said) == 1 else not any(here[:left]) and all(here[left:])
            buying |= not said and not any(here) and SIDES.get(verb, verb) == BUY
            sides += [BUY] * left + [SELL] * right if buying else [SELL] * left + [BUY] * right
            at = found.start("right") + right
            at += bool(re.match("o(?!n)" if buying else "i(?!n)", shape[at:]))
        elif found := LISTED.match(shape, at):
            word = found[0].replace(NAME, "")[:1] or UNSAID
            sides += [SIDES.get(word, word)] * found[0].count(NAME)
            at = found.end()
        elif shape[at] == "|":
            at += 1
        elif shape[at] == NAME or re.match("n[><fr][nsb]", shape[max(at - 1, 0) :]):
            raise not_understood(cursor.typed[tokens[max(at - 1, 0)].start :])
        else:  # A word that governs no name may be filler, as "for" is in "for five weeks".
            cursor.give_back(tokens[at].start, tokens[at].end)
            at += 1
    return sides
