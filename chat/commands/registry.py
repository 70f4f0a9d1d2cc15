"""Slash commands: questions that already know which tools they need."""

import inspect
import pkgutil
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module

import chat.commands
from chat.tools.calls import Call
from chat.tools.context import ToolContext
from chat.tools.registry import ToolError

CommandFunction = Callable[[ToolContext, str], list[Call]]


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    usage: str  # What follows the name, such as "<club>" or "[gameweek]".
    calls: CommandFunction
    brief: str  # What the model writes from the results. Without one, the cards are the answer.


_commands: dict[str, Command] = {}


def command(
    name: str, *, usage: str = "", brief: str = ""
) -> Callable[[CommandFunction], CommandFunction]:
    """Register a function from the text after the name to calls. Its docstring is for the menu.

    It raises ToolError, with an example, when the text will not do.
    """

    def register(function: CommandFunction) -> CommandFunction:
        _commands[name] = Command(name, inspect.getdoc(function) or "", usage, function, brief)
        return function

    return register


@cache
def all_commands() -> dict[str, Command]:
    for module in pkgutil.iter_modules(chat.commands.__path__, "chat.commands."):
        import_module(module.name)
    return dict(sorted(_commands.items()))


def parse_command(question: str) -> tuple[Command, str] | None:
    """The command that a question starts with, and the text after it."""
    typed = re.fullmatch(r"/\s*(([\w-]*).*)", question.strip(), re.DOTALL)
    if not typed:
        return None
    # The longest first, since "/team briefing" is not /team.
    for name in sorted(all_commands(), key=len, reverse=True):
        spelling = name.replace("_", r"[\s_-]*")
        if found := re.match(rf"{spelling}(?![\w-])[\s:]*", typed[1], re.IGNORECASE):
            return all_commands()[name], typed[1][found.end() :]
    names = ", ".join(f"/{name}" for name in all_commands())
    unknown = "" if typed[2].lower() in ("", "help") else f"There is no /{typed[2][:30]} command. "
    raise ToolError(f"{unknown}The commands are {names}.")
