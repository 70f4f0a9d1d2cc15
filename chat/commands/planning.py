"""Plans and drafts by slash command, steered in a few everyday phrases with no model."""

import re
from dataclasses import dataclass, field

from accounts.team.typed import read_money
from chat.commands.registry import command
from chat.commands.team import CHIP_WORDS, given
from chat.tools.calls import Call
from chat.tools.context import ToolContext
from chat.tools.registry import Json, ToolError
from fpldata.game import Chip
from fpldata.names import split_names
from fpldata.names.positions import POSITION_WORDS

MAX_LENGTH = 500
NUMBER = r"([0-9]{1,3})"
MONEY = r"£?([0-9]{1,3}(?:\.[0-9]{1,2})?) ?m?"
VERBS = {
    "keep": "keep|keeping|hold|without selling|don'?t sell",
    "ban": "ban|no|not|without|avoid|sell|exclude",
    "buy": "buy|get|with|include|including|bring in",
}
VERB = re.compile(rf"\b({'|'.join(VERBS.values())})\b")
COURTESY = re.compile(r"\b(?:please|pls|thanks|but)\b")

PLAN_BRIEF = (
    "Give this week's move, captain and vice, its gain over doing nothing, and how close rolling"
    " and the next best are. Then the later weeks in a sentence, and any warning."
)
DRAFT_BRIEF = (
    "Say what the draft gains and what it is built around, what any wish costs, and the near"
    " alternative. Give any warning. Do not list the squad."
)


@command("plan_gameweek", usage="[weeks] [no hits, keep …, buy …, ban …]", brief=PLAN_BRIEF)
def plan_gameweek(ctx: ToolContext, text: str) -> list[Call]:
    """The best transfers, captain and lineup, week by week"""
    words = Steering(ctx, text, "/plan_gameweek 5 weeks, no hits, keep Gabriel, buy Haaland")
    leave = words.left_in_bank()
    money = read_money(words.rest)
    words.rest = money.rest
    arguments = given(
        leave_in_bank=leave,
        bank=money.bank,
        free_transfers=money.free_transfers,
        chips=words.chips(),
        max_hits=0 if words.take(r"(?:no|without(?: a)?) hits?") else words.count("hits?"),
        max_moves=words.count("(?:move|transfer)s?"),
        horizon=words.horizon(),
    )
    return [Call("plan_transfers", arguments | words.names())]


@command("wildcard", usage="[weeks] [with …, no …, free hit]", brief=DRAFT_BRIEF)
def wildcard(ctx: ToolContext, text: str) -> list[Call]:
    """The best 15 for a Wildcard, a Free Hit or a new team"""
    words = Steering(ctx, text, "/wildcard 6 weeks, with Saka, no Haaland")
    leave, places, chips = words.left_in_bank(), words.places(), words.chips()
    own = next((c for c in chips if c["chip"] in (Chip.WILDCARD, Chip.FREE_HIT)), {})
    gameweek = words.take(rf"(?:(?:in|for) )?(?:gw|gameweek) ?{NUMBER}")
    budget = words.take(
        r"(?:budget )?£?([0-9]{2,3}(?:\.[0-9])?) ?m?(?: budget)?(?! ?(?:w|gw|gamew))"
    )
    arguments = given(
        kind=own.get("chip"),
        gameweek=int(gameweek[1]) if gameweek else own.get("gameweek"),
        budget=budget and float(budget[1]),
        leave_in_bank=leave,
        chips=[chip for chip in chips if chip is not own],
        horizon=words.horizon(),
    )
    names = words.names()
    include = places + names.get("keep", []) + names.get("buy", [])
    return [Call("draft_squad", arguments | given(include=include, ban=names.get("ban")))]


@dataclass
class Steering:
    """Each phrase that is read is taken out of the text, so that none is silently ignored."""

    ctx: ToolContext
    text: str
    example: str
    rest: str = field(init=False)

    def __post_init__(self) -> None:
        if len(self.text) > MAX_LENGTH:
            raise ToolError(f"The wishes can take up to {MAX_LENGTH} characters.")
        self.rest = " ".join(self.text.lower().replace("’", "'").replace("\n", ",").split())

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.search(rf"(?<![\w.])(?:{pattern})(?!\w)", self.rest):
            self.rest = f"{self.rest[: found.start()]},{self.rest[found.end() :]}"
        return found

    def count(self, things: str) -> int | None:
        found = self.take(rf"(?:(?:at most|max|up to|only) )?{NUMBER} ?{things}(?: max)?")
        return int(found[1]) if found else None

    def left_in_bank(self) -> float | None:
        found = self.take(rf"(?:leave|leaving|keep) {MONEY}(?: ?(?:itb|in (?:the )?bank))?")
        return float(found[1]) if found else None

    def horizon(self) -> int | None:
        if until := self.take(
            rf"(?:(?:for|to|until) )?(?:gw|gameweek) ?(?:[0-9]+ ?[-–] ?)?{NUMBER}"
        ):
            weeks = int(until[1]) - self.ctx.team_state.gameweek + 1
            # Naming the coming gameweek is no wish to ignore those after it.
            return weeks if weeks != 1 else None
        found = self.take(
            rf"(?:(?:for|over|my|the|next) )*{NUMBER}(?: ?(?:gw|gameweek|week|wk)s?)?"
        )
        return int(found[1]) if found else 1 if self.take("this week(?: only)?") else None

    def places(self) -> list[str]:
        """Such as "a 4.5 keeper"."""
        pattern = rf"(?:an? )?(£?[0-9]{{1,2}}(?:\.[0-9])?m? ?(?:{'|'.join(POSITION_WORDS)}))"
        return [found[1] for found in iter(lambda: self.take(pattern), None)]

    def chips(self) -> list[Json]:
        when = rf"(?: ?(?:in |on |for )?(?:gw ?|gameweek )?{NUMBER}(?! ?g?w)| (now|this week))?"
        plays = []
        for chip, names in CHIP_WORDS.items():
            if self.take(rf"(?:no|without|keep)(?: my| the)? (?:{names})"):
                continue
            if found := self.take(rf"(?:(?:with|play|use|a|my|the) )*(?:{names}){when}"):
                gameweek = self.ctx.team_state.gameweek if found[2] else found[1] and int(found[1])
                plays.append(given(chip=chip.value, gameweek=gameweek))
        return plays

    def names(self) -> dict[str, list[str]]:
        unread, *parts = VERB.split(COURTESY.sub(",", self.rest))
        if stray := re.sub(r"\b(?:and|plan|draft)\b|\W", " ", unread).split():
            raise ToolError(f"“{' '.join(stray)[:60]}” was not understood. Try {self.example}.")
        names: dict[str, list[str]] = {}
        for verb, text in zip(parts[::2], parts[1::2], strict=True):
            wish = next(name for name, verbs in VERBS.items() if re.fullmatch(verbs, verb))
            names.setdefault(wish, []).extend(split_names(self.ctx.snapshot, text))
        return names
