"""From a question to the calls that it asks for, and to buttons where it is unclear or writes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from chat.agent.lookahead.question import Question
from chat.agent.lookahead.registry import Route, all_routes, in_background
from chat.commands.buttons import Offer
from chat.tools.calls import Call, compact_json
from fpldata.parsing.squads import MAX_SQUAD_LENGTH, is_my_team

TYPED_SQUAD = 8  # So many names are a squad, not a comparison.
SURE = 0.7  # No other reading is offered.
LIKELY = 0.42  # The reading gets its card.
POSSIBLE = 0.04  # The reading gets a button.
MAX_READINGS = 3
MAX_CLAUSES = 4
CLAUSE_END = re.compile(
    r"[?!;\n]+|\.\s|, (?=(?:wh|how)\w* )"
    r"|,? (?:and|also|plus|&)(?: also)?,? (?=(?:wh|how)\w*|(?:is|are|should|any|can) )",
    re.IGNORECASE,
)


@dataclass
class Reading:
    route: Route
    calls: list[Call]
    chance: float

    @property
    def writes(self) -> bool:
        return any(call.writes for call in self.calls)

    @property
    def offers(self) -> list[Offer]:
        """One for each thing that a statement would save, or else for a question's first card."""
        calls = [call for call in self.calls if call.writes] or self.calls[:1]
        return [self._build_offer(call) for call in calls]

    def _build_offer(self, call: Call) -> Offer:
        detail = call.reading or ", ".join(call.arguments.get("names", []))
        label = f"{self.route.label}: {detail}" if detail else self.route.label
        return Offer(label, call.name, call.arguments, saves=call.writes)


@dataclass
class Routing:
    calls: list[Call] = field(default_factory=list)  # Those for cards come first.
    offers: list[Offer] = field(default_factory=list)
    intent: str = ""  # Empty if it is unclear.


def route_question(question: Question) -> Routing:
    if len(question.players) >= TYPED_SQUAD or is_my_team(question.typed):
        return Routing([*read_typed_squad(question), *add_context(question)], intent="rate")
    readings = list_readings(question)
    chosen = read_clauses(question) or [r for r in readings[:1] if r.chance >= LIKELY]
    is_sure = bool(chosen) and chosen[0].chance >= SURE
    others = [] if is_sure else [r for r in readings if r.calls and r not in chosen]
    calls = [call for reading in chosen if not reading.writes for call in reading.calls]
    if not chosen and not others:  # Whatever was meant, it was about those named.
        calls = all_routes()["player"].read(question) or all_routes()["club"].read(question)
    calls += in_background(c for r in others[:2] if not r.writes for c in r.calls[:1])
    calls = drop_repeats([*calls, *add_context(question)])
    shown = {call.name for call in calls if not call.background}
    offered = [r for r in chosen if r.writes] + [r for r in others if r.calls[0].name not in shown]
    offers = [offer for reading in offered[:MAX_READINGS] for offer in reading.offers]
    return Routing(calls, offers, chosen[0].route.intent if chosen else "")


def list_readings(question: Question) -> list[Reading]:
    """The likeliest first. Intents that lead to one tool pool their chances, and one that the
    question cannot have, as it lacks the names, gives half of its chance to the rest."""
    readings: dict[str, Reading] = {}
    total = 1.0
    for intent, chance in takewhile(lambda each: each[1] >= POSSIBLE, question.chances.items()):
        route = all_routes()[intent]
        calls = route.read(question)
        if not calls and route.label:
            total -= chance / 2
            continue
        key = calls[0].name if calls else intent
        readings.setdefault(key, Reading(route, calls, 0)).chance += chance
        if chance >= SURE:
            break
    for reading in readings.values():
        reading.chance /= total
    return sorted(readings.values(), key=lambda reading: -reading.chance)


def read_clauses(question: Question) -> list[Reading]:
    """The readings of a message that asks several things; none if it asks one."""
    texts = [text for text in CLAUSE_END.split(question.typed) if text.strip()]
    if not 1 < len(texts) <= MAX_CLAUSES:
        return []
    readings: dict[str, Reading] = {}
    before = None
    for text in texts:
        clause = Question(question.ctx, text, question.earlier, before)
        intent, chance = next(iter(clause.chances.items()))
        route, before = all_routes()[intent], clause
        if chance >= SURE and intent != "follow_up" and (calls := route.read(clause)):
            readings.setdefault(calls[0].name, Reading(route, calls, chance))
    whole = all_routes()[next(iter(question.chances))]
    missed = whole.tools and not readings.keys() & whole.tools
    is_whole_surer = missed and question.chances[whole.intent] >= SURE
    return [*readings.values()] if len(readings) > 1 and not is_whole_surer else []


def read_typed_squad(question: Question) -> Iterator[Call]:
    picks = question.says("captain|cap|start|bench order|lineup|xi") and not question.says(
        "rmt|rate"
    )
    yield Call(
        "pick_lineup" if picks else "analyze_team", {"typed": question.typed[:MAX_SQUAD_LENGTH]}
    )


def add_context(question: Question) -> Iterator[Call]:
    """What a model would want to know, whatever was asked."""
    if question.names:
        yield Call("get_players", {"names": question.names}, background=True)
    elif question.clubs:
        yield Call("get_teams", {"names": question.clubs}, background=True)
    if question.ctx.squad_ready:
        yield Call("get_squad", background=True)


def drop_repeats(calls: list[Call]) -> list[Call]:
    """A card's call comes first, and stands for any in the background with fewer arguments."""
    kept: list[Call] = []
    for call in sorted(calls, key=lambda call: call.background):
        asked = {(key, compact_json(value)) for key, value in call.arguments.items()}
        same = (other.arguments for other in kept if other.name == call.name)
        if not any(asked <= {(k, compact_json(v)) for k, v in other.items()} for other in same):
            kept.append(call)
    return kept
