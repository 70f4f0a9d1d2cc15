"""Questions with their stated needs, and whether a request meets them."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chat.agent.prompt import INSTRUCTIONS
from tests.needs import shared_path

LOOKUP = re.compile(r"<lookup>(\w+)\((.*?)\) = (.*?)</lookup>")


@dataclass(frozen=True)
class Case:
    text: str  # ">" marks a follow-up to the one before.
    core: bool = False
    needs: list[str] = field(default_factory=list)
    then: list[str] = field(default_factory=list)
    owns: list[str] = field(default_factory=list)

    @property
    def needs_no_look_up(self) -> bool:
        said = (need.removeprefix("says: ") for need in self.needs)
        return not self.then and all(text in f"{INSTRUCTIONS} Next deadline: GW" for text in said)


@dataclass(frozen=True)
class QuestionSet:
    recording: str
    squad: list[str]
    cases: list[Case]


def load(name: str) -> QuestionSet:
    """A question is keyed by its own text, or by its number in the shared list."""
    stated = tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text())
    listing = shared_path("cases/questions.md").read_text()
    numbered = dict(re.findall(r"^\| (\d+) \| (.*?) \|", listing, re.MULTILINE))
    cases = [Case(numbered.get(key, key), **case) for key, case in stated["questions"].items()]
    return QuestionSet(stated["recording"], stated["squad"], cases)


def texts_in(value: Any) -> Iterator[str]:
    return (each["text"] for each in objects_in(value) if each.get("type") == "text")


def objects_in(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from objects_in(item)


def unmet(case: Case, request: dict[str, Any]) -> list[str]:
    text = " ".join(texts_in([request["system"], request["messages"]]))
    found = [(tool, json.loads(a), json.loads(facts)) for tool, a, facts in LOOKUP.findall(text)]
    lookups = [lookup for lookup in found if "error" not in lookup[2]]
    return [need for need in case.needs if not is_met(need, text, lookups)]


def is_met(need: str, text: str, lookups: list[tuple[str, Any, Any]]) -> bool:
    if called := re.fullmatch(r"(\w+)\((.*)\)", need):
        wanted = dict(pair.split("=") for pair in called[2].split(", ") if pair)
        return any(tool == called[1] and has(arguments, wanted) for tool, arguments, _ in lookups)
    subject, _, rest = need.partition(": ")
    if subject == "says":
        return rest in text
    objects = objects_in([facts for _, _, facts in lookups])
    named = (each for each in objects if subject in ("*", each.get("name")))
    return any(all(key in each for key in rest.split()) for each in named)


def has(arguments: dict[str, Any], wanted: dict[str, str]) -> bool:
    return all(
        value in map(str, given if isinstance(given := arguments.get(key), list) else [given])
        for key, value in wanted.items()
    )
