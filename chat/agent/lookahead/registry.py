"""A route turns a question of one intent into calls."""

import inspect
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module

import chat.agent.lookahead.routes
from chat.agent.lookahead.question import Question
from chat.commands.reading import with_reading
from chat.tools.calls import Call
from chat.tools.registry import ToolError
from fpldata.errors import GameError

RouteFunction = Callable[[Question], Iterable[Call]]


@dataclass(frozen=True)
class Route:
    intent: str
    label: str  # On its button.
    function: RouteFunction
    tools: tuple[str, ...]  # A follow-up to the card of one of these is read by this route.

    def read(self, question: Question) -> list[Call]:
        """None, if the question lacks what this intent needs or a tool would reject it."""
        try:
            calls = [
                with_reading(call, [call.reading] if call.reading else [])
                for call in self.function(question)
            ]
        except (GameError, ToolError):
            return []
        return [replace(call, reading="") if call.background else call for call in calls]


_routes: dict[str, Route] = {}


def route(*tools: str) -> Callable[[RouteFunction], RouteFunction]:
    """Register a function under its own name, as an intent. Its docstring is its label."""

    def register(function: RouteFunction) -> RouteFunction:
        name = function.__name__.removeprefix("read_")
        _routes[name] = Route(name, inspect.getdoc(function) or "", function, tools)
        return function

    return register


@cache
def all_routes() -> dict[str, Route]:
    package = chat.agent.lookahead.routes
    for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        import_module(module.name)
    return _routes


def in_background(calls: Iterable[Call]) -> list[Call]:
    return [replace(call, background=True, reading="") for call in calls]
