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
    fields: tuple[str, ...] = ()  # The fields that lead here from the owner.
    participants: frozenset[Subject] = frozenset()  # The players of a move or a pair.

    @property
    def label(self) -> str:
        whose = " and ".join(sorted({owner.name for owner in self.owners}))
        what = " ".join(self.fields[-2:]).replace("_", " ").replace(" pct", " %")
        return f"{whose}: {what}" if whose else capfirst(what)


@dataclass(frozen=True, slots=True)
class Fact:
    path: FactPath
    value: float
    measures: Measures
    quote: str = ""  # The text that it stands in, if it is not a field of its own.
    score: tuple[str, ...] | None = None
    outdated_by: str = ""  # What a later look-up says instead.

    def __str__(self) -> str:
        return f"{self.path.label} {self.shown}"

    @property
    def is_of_a_player(self) -> bool:
        return any(owner.kind == "player" for owner in self.path.owners)

    @property
    def shown(self) -> str:
        return f"“{self.quote[:120]}”" if self.quote else f"{round(self.value, 2):,}"


def extract_facts(call: Call, entities: EntityIndex) -> list[Fact]:
    """A refusal's words count too: "You are £0.3m short"."""
    result = call.result or {"error": call.error}
    return list(flatten(result, FactPath(call.name, call.id), entities))


def flatten(value: Any, path: FactPath, entities: EntityIndex) -> Iterator[Fact]:
    if isinstance(value, dict):
        if path.fields:  # The result's own name, such as a team's, is no one's in particular.
            path = find_owner(value, path, entities)
        for field, item in value.items():
            if field not in NO_FACTS:
                yield from flatten(item, replace(path, fields=(*path.fields, field)), entities)
    elif isinstance(value, list):
        for item in value:
            yield from flatten(item, path, entities)
    elif isinstance(value, str):
        yield from extract_quoted_facts(value, path, entities)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield Fact(path, value, measures_of_field(path.fields[-1]))


def find_owner(row: Json, path: FactPath, entities: EntityIndex) -> FactPath:
    if not isinstance(name := row.get("name"), str):
        return path
    if row.get("is_you") or path.fields[-1] == "you":
        return FactPath(path.tool, path.call_id, fields=("your",))
    if "manager" in row or "entry" in row:
        manager = entities.manager(name, str(row.get("manager", "")))
        return FactPath(path.tool, path.call_id, frozenset([manager]))
    if owners := entities.in_game(name, row.get("club")):
        return FactPath(path.tool, path.call_id, frozenset(owners))
    # A chip, a position, or a label such as "Isak → Thiago".
    named = (entities.in_game(part) for part in re.split(r" [→+] |, | for ", name))
    players = frozenset().union(*named)
    participants = players if len(players) > 1 else frozenset()
    return replace(path, fields=(*path.fields, name), participants=participants)


def extract_quoted_facts(text: str, path: FactPath, entities: EntityIndex) -> Iterator[Fact]:
    if len(text) > 1 and not text.strip("WDL"):  # A club's form.
        for letter, outcome in (("W", "wins"), ("D", "draws"), ("L", "losses")):
            yield Fact(path, text.count(letter), frozenset([outcome]), text)
    parts, counts = path.fields[-1].split("_"), text.split("-")
    if len(parts) == len(counts) > 2:  # A field may name its parts, as in won_drawn_lost: "9-1-3".
        text = ", ".join(f"{count} {part}" for count, part in zip(counts, parts, strict=True))
    if not any(map(str.isdigit, text)) or not (figures := list(figures_in(text))):
        return
    if not path.owners:
        named = [mention.subjects for mention in entities.find_mentions(text)]
        path = replace(path, owners=path.owners.union(*named))
    for figure in figures:
        measures = figure.measures or measures_of_field(path.fields[-1])
        value = figure.value if figure.has_decimals else int(figure.value)
        yield Fact(path, value, UNKNOWN if figure.score else measures, text, figure.score)
