"""Assumptions, standing constraints and saved plans by slash command."""

import re
from bisect import insort
from collections.abc import Iterator
from itertools import pairwise

from chat.commands.planning import plan_gameweek
from chat.commands.registry import command
from chat.commands.text import CommandText, given
from chat.tools.calls import Call
from chat.tools.registry import Json, ToolError, all_tools
from fpldata.names import find_player, fold, is_club
from fpldata.names.spelling import words_of
from fpldata.parsing.cursor import TAKEN, ParseError, compile_phrase
from fpldata.parsing.gameweeks import GAMEWEEK
from fpldata.parsing.minutes import OUT, ROLE, take_minutes
from fpldata.parsing.numbers import parse_number
from fpldata.parsing.returns import CHANGE, PERCENT, take_change, take_part

POSTPONED = (
    r"postponed|re-?(?:arranged|scheduled)|lands?|(?:moves?|moved|goes) (?:in)?to|put|place|in hand"
)
FIGURE = rf"{CHANGE}|{ROLE}|\d\d?(?= (?:for|in|until|from|against) )"
SEPARATOR = r"(?:[,;] ?(?:and |but )?| and | but )"
# A separator that a name follows, and not more about the same player.
NEXT_STATEMENT = (
    rf"{SEPARATOR}(?=[^\W\d])"
    rf"(?!(?:and|but|for|from|until|in|then|he|is|will|only|{ROLE}|{GAMEWEEK})\b)"
)
ONE_MATCH = (
    r"(?:(first|1st)|second|2nd)(?: (?:game|match|fixture|leg|one)|(?=\W*$|[,;]| (?:and|but|of) ))"
)
AGAINST = r"(?:against|vs?\.?|versus)"
PLAN_ACTIONS = {
    "unfollow": r"unfollow|stop(?: following)?|follow (?:none|nothing|no plan)",
    "follow": r"follow",
    "delete": r"delete|remove|forget",
    "compare": r"compare",
    "save": r"save",
}


@command(
    "<player> out, benched or 60 [weeks]; <player or club> +20%",
    "Foden benched for 2 weeks",
    topic=r"assume|only|again|think|reckon|expect",
)
def assume(text: CommandText) -> list[Call]:
    """Overrule minutes or returns, or place a postponed match"""
    if text.take(r"(?:own |uploaded )?(?:projections|csv|upload)"):
        text.take_all(r"weight(?:ed)?|counts?|blend")
        found = text.take(PERCENT)
        text.require(found, "Give their weight as a percentage.")
        return [Call("assume", {"projections_weight_pct": parse_number(found[1] if found else "")})]
    views: list[Json] = []
    for _ in each_clause(text):
        views += take_views(text, views[-1] if views else {})
    text.require(views, "Say who, and how long he plays or how much more or less he returns.")
    if all(view.keys() == {"names", "minutes"} for view in views):
        minutes = [{"name": n, "minutes": v["minutes"]} for v in views for n in v["names"]]
        return [Call("correct_squad", {"minutes": minutes})]
    return [Call("assume", view) for view in views]


def each_clause(text: CommandText) -> Iterator[None]:
    """Hides all but one statement at a time, so that each keeps its own gameweeks."""
    figures, cuts = [found.start() for found in compile_phrase(FIGURE).finditer(text.rest)], [0]
    # In "out: Saka, Foden" and "GW35: Saka out, Foden benched", what leads is for all the names.
    is_led = text.peek(rf"^(?:in |for )?(?:{ROLE}|{GAMEWEEK})")
    for found in () if is_led else re.finditer(NEXT_STATEMENT, text.rest):
        if any(cuts[-1] <= at < found.start() for at in figures) and figures[-1] > found.start():
            cuts.append(found.end())
    # In "Haaland 90 in the first game, 30 in the second", each match has a statement of its own.
    for one, other in pairwise(compile_phrase(f"{ONE_MATCH}|{AGAINST}").finditer(text.rest)):
        between = re.compile(SEPARATOR).search(text.rest, one.end(), other.start())
        if between and not any(one.end() < cut <= other.start() for cut in cuts):
            insort(cuts, between.end())
    for start, end in zip(cuts, [*cuts[1:], len(text.rest)], strict=True):
        before, after = text.rest[:start], text.rest[end:]
        text.rest = TAKEN * start + text.rest[start:end] + TAKEN * len(after)
        yield
        text.rest = before + text.rest[start:end] + after


def take_views(text: CommandText, last: Json) -> list[Json]:
    """The arguments of `assume` for one statement. `last` are those of the one before."""
    if (percent := take_change(text)) is not None:
        weeks, part = take_weeks(text), take_part(text)
        text.take_all(r"'s")
        names = [name for each in text.players_and_clubs().values() for name in each]
        text.require(names, "Say whose returns.")
        return [
            given(names=names, returns_pct=percent, part=(part != "both" and part) or None) | weeks
        ]
    if placement := take_placement(text):
        return [placement]
    if back := text.take(
        rf"(?:(?:is |and )?out,? (?:and )?)?(?:back|returns) (?:in |for )?{GAMEWEEK}"
    ):
        return [absent_until(text, text.players(), parse_number(back[1]))]
    returns_then = text.peek(r"out (?:until|till?)(?! the end)")
    match, weeks = take_match(text), take_weeks(text)
    text.take_topic()
    other_half = last if match and "match" in last else {}
    said = take_minutes(text, text.ctx.snapshot, other_half.get("names", ()))
    if other_half and match in ("1", "2"):  # A gameweek that is given once is for both halves.
        weeks = weeks or given(gameweek=other_half.get("gameweek"))
        other_half |= weeks | other_half
    if returns_then and set(said.values()) == {OUT} and weeks.keys() == {"until"}:
        return [absent_until(text, list(said), weeks["until"])]
    if not match and set(weeks.values()) == {text.coming}:
        weeks = {}
    return [
        given(names=[name for name in said if said[name] == minutes], minutes=minutes, match=match)
        | weeks
        for minutes in dict.fromkeys(said.values())
    ]


def absent_until(text: CommandText, names: list[str], back: int) -> Json:
    text.require(names and back > text.coming, f"Say who, and a gameweek after GW{text.coming}.")
    text.notes.append(f"back in GW{back}")
    return {"names": names, "minutes": OUT, "until": back - 1}


def take_weeks(text: CommandText) -> Json:
    if text.take(r"(?:for the|all) season"):
        return {"until": max(text.ctx.snapshot.gameweeks)}
    span, last = text.span(), max(text.ctx.snapshot.gameweeks)
    if not any(span):
        return given(gameweek=text.gameweek(bare=False))
    end = (span.first or text.coming) + span.length - 1 if span.length else span.last or last
    return given(gameweek=span.first, until=min(end, last))


def take_match(text: CommandText) -> str | None:
    if found := text.take(ONE_MATCH):
        text.take(r"double(?: gameweek)?|dgw(?! ?\d)")
        return "1" if found[1] else "2"
    if not (found := text.peek(rf"{AGAINST} (?:the )?([^\W\d][\w' ]*)")):
        return None
    # The longest run of words that names a club, as more may follow it.
    words = text.as_typed(found, 1).split()[:3]
    for count in range(len(words), 0, -1):
        if is_club(text.ctx.snapshot, club := " ".join(words[:count])):
            text.mark(found.start(), found.start(1) + len(club))
            return club
    return None


def take_placement(text: CommandText) -> Json | None:
    """ "City v Palace in GW36", "the postponed match lands in GW36"."""
    sides = re.split(r" (?:vs?\.?|versus) |-", text.rest.strip(TAKEN), maxsplit=1)
    is_match = len(sides) == 2 and is_club(text.ctx.snapshot, sides[0])
    if not (text.take_all(POSTPONED) or is_match):
        return None
    week = text.gameweek(bare=False) or text.number()
    text.take_all(r"match|game|fixture|played|goes|'s")
    text.require(week, "Say which gameweek the match lands in.")
    return given(names=text.clubs(), postponed_to=week)


@command(
    "keep …, no …, no hits, a chip’s week",
    "keep Gabriel, no Leeds defenders, BB GW36",
    topic=r"always|from now on|in every plan|only",
)
def always(text: CommandText) -> list[Call]:
    """Ask something of every plan, until you change it"""
    [plan] = plan_gameweek(text)
    text.require(plan.arguments, "Say what every plan must do.")
    if plan.arguments.keys() - all_tools()["set_constraints"].arguments.model_fields.keys():
        raise ParseError("Only players, clubs, chips, hits and the bank can stand for every plan.")
    return [Call("set_constraints", plan.arguments)]


@command("[drop <name>, or clear]", topic=r"view|assumptions?|constraints?|all")
def view(text: CommandText) -> list[Call]:
    """Your assumptions and constraints, each with Undo"""
    if not text.take(r"drop|remove|forget|delete|clear|reset"):
        return [Call("my_view")]
    state, snapshot = text.ctx.team_state, text.ctx.snapshot
    notes = [] if text.peek("constraints?") else state.assumption_notes
    notes = notes if text.peek("assumptions?") else [*notes, *state.constraint_notes]
    wanted = text.free_text() or ""
    player = find_player(snapshot, wanted, state.owned_ids).match
    ids = [
        note.pk
        for note in notes
        if {*words_of(wanted)} <= {*words_of(note.statement.describe(snapshot))}
        or (player and getattr(note.statement, "player_id", None) == player.id)
    ]
    if not ids:
        raise ToolError("Nothing in your view fits that. /view lists it.")
    return [Call("my_view", {"remove": ids})]


@command("[name]", "A")
def save(text: CommandText) -> list[Call]:
    """Save this chat's last plan"""
    text.take(r"^(?:save )?(?:(?:that|this|it|the last|my)(?: plan| one)?(?: as|$)|as)")
    return [Call("saved_plans", given(action="save", names=take_plan_names(text)))]


@command("[name, or none]", "A")
def follow(text: CommandText) -> list[Call]:
    """Follow a saved plan: its constraints hold in every chat"""
    if text.take(r"^(?:none|nothing|no plan|stop|off)$"):
        return [Call("saved_plans", {"action": "unfollow"})]
    text.take(r"^(?:follow )?(?:that|this|it)(?: plan| one)?$", "^follow")
    return [Call("saved_plans", given(action="follow", names=take_plan_names(text)))]


@command("[compare, follow or delete] [names]", "compare A and B")
def plans(text: CommandText) -> list[Call]:
    """Your saved plans, and what has broken each"""
    action = next(
        (name for name, words in PLAN_ACTIONS.items() if text.take(f"^(?:{words})")), None
    )
    if action in ("save", "follow"):
        return save(text) if action == "save" else follow(text)
    text.take(r"^(?:list|show)")
    text.take(r"(?:all )?(?:my |the )?(?:saved )?plans\W*$|all$|them$")
    action = action or ("compare" if text.peek("vs?|versus") else None)
    return [Call("saved_plans", given(action=action, names=take_plan_names(text, split=True)))]


def take_plan_names(text: CommandText, *, split: bool = False) -> list[str]:
    """Any words can be a name, even "a". A saved name is not split at its own "and"."""
    typed = re.sub(r"(?i)^plans |[ ,]+please\W*$", "", text.remainder())
    text.mark(0, len(text.rest))
    known = {fold(name) for name in text.ctx.team_state.saved_plans}
    if not split or fold(typed) in known:
        return [typed] if typed else []
    names = re.split(r"(?i)\s*[,&]\s*| (?:and|or|with|to|against|vs?\.?|versus) ", typed)
    names = [w for n in names for w in (n.split() if {*map(fold, n.split())} <= known else [n])]
    return [name for name in names if name]
