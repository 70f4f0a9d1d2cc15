"""Tool results laid flat: each number with whose it is and what it measures."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from django.utils.text import capfirst

from chat.figures.entities import EntityIndex, Subject
from chat.figures.measures import UNKNOWN, Measures, measures_of_field
from chat.figures.numbers import figures_in
from chat.tools.calls import Call
from chat.tools.registry import Json

# Numbers that only identify something, and what is for drawing.
NO_FACTS = {"card", "code", "id", "entry", "name", "news_link", "data_age", "multiplier"}
NO_FACTS |= {"gameweek", "gameweeks", "best_gameweek"}


@dataclass(frozen=True, slots=True)
class FactPath:
    tool: str
    call_id: str
    owners: frozenset[Subject] = frozenset()  # None for what belongs to the result as a whole.
    path: tuple[str, ...] = ()  # The fields that lead here from the owner.
    party: frozenset[Subject] = frozenset()  # The players of a move or a pair.

    @property
    def label(self) -> str:
        whose = " and ".join(sorted({owner.name for owner in self.owners}))
        what = " ".join(self.path[-2:]).replace("_", " ").replace(" pct", " %")
        return f"{whose}: {what}" if whose else capfirst(what)


@dataclass(frozen=True, slots=True)
class Fact:
    place: FactPath
    value: float
    measures: Measures
    quote: str = ""  # The text that it stands in, if it is not a field of its own.
    score: tuple[str, ...] | None = None
    outdated_by: str = ""  # What a later look-up says instead.

    def __str__(self) -> str:
        return f"{self.place.label} {self.shown}"

    @property
    def is_of_a_player(self) -> bool:
        return any(owner.kind == "player" for owner in self.place.owners)

    @property
    def shown(self) -> str:
        return f"“{self.quote[:120]}”" if self.quote else f"{round(self.value, 2):,}"


def facts_of(call: Call, cast: EntityIndex) -> list[Fact]:
    """A refusal's words count too: "You are £0.3m short"."""
    return list(flatten(call.result or {"error": call.error}, FactPath(call.name, call.id), cast))


def flatten(value: Any, place: FactPath, cast: EntityIndex) -> Iterator[Fact]:
    if isinstance(value, dict):
        if place.path:  # The result's own name, such as a team's, is no one's in particular.
            place = owned(value, place, cast)
        for field, item in value.items():
            if field not in NO_FACTS:
                yield from flatten(item, replace(place, path=(*place.path, field)), cast)
    elif isinstance(value, list):
        for item in value:
            yield from flatten(item, place, cast)
    elif isinstance(value, str):
        yield from quoted(value, place, cast)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield Fact(place, value, measures_of_field(place.path[-1]))


def owned(fields: Json, place: FactPath, cast: EntityIndex) -> FactPath:
    if not isinstance(name := fields.get("name"), str):
        return place
    if fields.get("is_you") or place.path[-1] == "you":
        return FactPath(place.tool, place.call_id, path=("your",))
    if "manager" in fields or "entry" in fields:
        manager = cast.manager(name, str(fields.get("manager", "")))
        return FactPath(place.tool, place.call_id, frozenset([manager]))
    if owners := cast.in_game(name, fields.get("club")):
        return FactPath(place.tool, place.call_id, frozenset(owners))
    # A chip, a position, or a label such as "Isak → Thiago".
    named = (cast.in_game(part) for part in re.split(r" [→+] |, | for ", name))
    party = frozenset().union(*named)
    return replace(place, path=(*place.path, name), party=party if len(party) > 1 else frozenset())


def quoted(text: str, place: FactPath, cast: EntityIndex) -> Iterator[Fact]:
    if len(text) > 1 and not text.strip("WDL"):  # A club's form.
        for letter, outcome in (("W", "wins"), ("D", "draws"), ("L", "losses")):
            yield Fact(place, text.count(letter), frozenset([outcome]), text)
    if place.path[-1] == "won_drawn_lost":
        text = "{} wins, {} draws, {} losses".format(*text.split("-"))
    if not any(map(str.isdigit, text)) or not (figures := list(figures_in(text))):
        return
    if not place.owners:
        named = [mention.subjects for mention in cast.mentions_in(text)]
        place = replace(place, owners=place.owners.union(*named))
    for figure in figures:
        measures = UNKNOWN if figure.score else figure.measures or measures_of_field(place.path[-1])
        value = figure.value if figure.has_decimals else int(figure.value)
        yield Fact(place, value, measures, text, figure.score)
