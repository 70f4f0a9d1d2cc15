"""Plans and drafts by slash command, with constraints in everyday phrases."""

from chat.commands.registry import command
from chat.commands.text import CommandText, given, to_millions
from chat.tools.calls import Call
from chat.tools.fixture_format import MAX_HORIZON
from chat.tools.registry import Json
from fpldata.game import Chip
from fpldata.parsing.chips import take_chips
from fpldata.parsing.club_positions import find_club_positions
from fpldata.parsing.cursor import TAKEN
from fpldata.parsing.gameweeks import LABEL
from fpldata.parsing.limits import take_max_hits, take_max_moves
from fpldata.parsing.money import AMOUNT, parse_tenths, take_reserve
from fpldata.parsing.numbers import AT_MOST, NUMBER, parse_number
from fpldata.parsing.positions import SLOT
from fpldata.parsing.transfers import VERBS

PLAN_BRIEF = (
    "Give this week's move, chip, captain and vice, and how close rolling and the next best are."
    " Then the later weeks and chips in a sentence, and any warning."
)

DRAFT_BRIEF = (
    "Say what the draft gains and what it is built around, what any wish costs, and the near"
    " alternative. Give any warning. Do not list the squad."
)
# A number by itself is of gameweeks, but not the 3 of "3 Arsenal players".
BARE_HORIZON = rf"({NUMBER})(?= ?(?:[,;{TAKEN}]|$|(?:no|ban|{'|'.join(VERBS.values())}) ))"
HOW_SURE = (
    r"how (?:sure|certain|confident|robust|safe)(?: (?:are you|is (?:it|that|this)))?|sensitivity"
)
BUDGET = rf"(?:{AT_MOST} ?)?((?=£? ?(?:[5-9]\d|1\d\d)){AMOUNT})"


@command(
    "[weeks] [no hits, no chips, keep …, buy …, ban …]",
    "5 weeks, no hits, keep Gabriel, buy Haaland",
    topic=r"plan|transfers|best|only|team",
    brief=PLAN_BRIEF,
)
def plan_gameweek(text: CommandText) -> list[Call]:
    """The best transfers, chips, captain and lineup, week by week"""
    plays, no_chips = take_chip_plays(text)
    arguments = given(chips=plays, no_chips=no_chips, max_hits=take_max_hits(text))
    arguments |= given(how_sure=bool(text.take_all(HOW_SURE)) or None)
    in_all, this_week = take_max_moves(text, text.coming)
    arguments |= given(leave_in_bank=to_millions(take_reserve(text))) | text.money()
    arguments |= given(max_moves=in_all, max_moves_this_week=this_week)
    by = text.take(rf"(by|before) {LABEL}?({NUMBER})")
    horizon, this = text.horizon(single=False), text.peek("this week")
    week = parse_number(by[2]) - (by[1] == "before") if by else text.gameweek(bare=False)
    horizon = bare_horizon(text) if horizon is None else horizon
    moves = text.moves(slots="|".join(find_club_positions(text, text.ctx.snapshot)))
    text.require(not moves.unsaid, f"Say whether to keep, buy or sell {', '.join(moves.unsaid)}.")
    arguments |= given(keep=moves.kept, buy=moves.bought, ban=moves.sold + moves.avoided)
    if week and week != text.coming:
        timed = moves.bought or not (by or horizon or moves.sold or moves.avoided or moves.kept)
        text.require(timed and not moves.sold, "Only a purchase or a chip can have a gameweek.")
        arguments |= (
            {"buy_by_gameweek": week} if moves.bought else {"horizon": week - text.coming + 1}
        )
    elif this and not (moves.bought or moves.sold or moves.kept):
        arguments["horizon"] = 1
    return [Call("plan_transfers", arguments | given(horizon=horizon))]


@command(
    "[weeks] [with …, no …, free hit]",
    "6 weeks, with Saka, no Haaland",
    topic=r"draft|build|best|team|squad|budget|to spend|only",
    brief=DRAFT_BRIEF,
)
def wildcard(text: CommandText) -> list[Call]:
    """The best 15 for a Wildcard, a Free Hit or a new team"""
    (plays, no_chips), reserve = take_chip_plays(text), take_reserve(text)
    own = next((c for c in plays if c["chip"] in (Chip.WILDCARD, Chip.FREE_HIT)), {})
    kind = own.get("chip") or (text.take(r"new (?:team|squad)|from scratch") and "new")
    span, budget = text.span(bare=True), text.take(BUDGET)
    first = (
        span.first or own.get("gameweek") or text.gameweek(least=max(text.coming, MAX_HORIZON + 1))
    )
    horizon = span.count_from(first or text.coming)
    horizon = bare_horizon(text) if horizon is None else horizon
    moves = text.moves(slots="|".join([*find_club_positions(text, text.ctx.snapshot), SLOT]))
    arguments = given(
        kind=kind,
        gameweek=first,
        horizon=horizon,
        budget=budget and to_millions(parse_tenths(budget[1])),
        leave_in_bank=to_millions(reserve),
        chips=[chip for chip in plays if chip is not own],
        no_chips=no_chips,
        include=moves.kept + moves.bought + moves.unsaid,
        ban=moves.sold + moves.avoided,
    )
    return [Call("draft_squad", arguments)]


@command(
    "[chip]",
    "bench boost",
    topic=r"chips?|strategy|plan|when|best|week|time|timing|now|wait|worth|remaining|left",
    brief="Say when each chip is played and why, and how close the next best week is.",
)
def chips(text: CommandText) -> list[Call]:
    """When to play your chips, or what one gains in each gameweek"""
    named = dict.fromkeys(each.chip for each in take_chips(text, text.coming) if each.chip)
    if len(named) == 1:
        return [Call("time_chip", given(chip=next(iter(named)), horizon=text.horizon()))]
    return [Call("plan_transfers")]


def bare_horizon(text: CommandText) -> int | None:
    found = text.take(BARE_HORIZON)
    return parse_number(found[1]) if found else None


def take_chip_plays(text: CommandText) -> tuple[list[Json], list[Chip]]:
    """Those to play and those not to. A chip that is saved for a gameweek is played in it."""
    mentions = text.chips()
    plays = [each for each in mentions if each.played or each.gameweek]
    held = {each.chip for each in mentions if each not in plays}
    avoided = [chip for chip in Chip if chip in held or None in held]
    return [given(chip=each.chip, gameweek=each.gameweek) for each in plays], avoided
