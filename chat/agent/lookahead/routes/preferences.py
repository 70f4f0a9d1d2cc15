"""The user's assumptions, standing constraints and saved plans."""

import re
from collections.abc import Iterator

from chat.agent.lookahead.loose_text import run_command
from chat.agent.lookahead.question import Question
from chat.agent.lookahead.registry import route
from chat.commands.text import given
from chat.tools.calls import Call
from fpldata.names import fold

NEW_NAME = re.compile(
    r"\b(?:as|called|(?:call|name) (?:it|that|this)) (.{1,40}?)\W*$", re.IGNORECASE
)


@route("assume")
def read_assume(question: Question) -> Iterator[Call]:
    """Assume"""
    yield from run_command(question, "assume")


@route("set_constraints")
def read_constrain(question: Question) -> Iterator[Call]:
    """In every plan"""
    yield from run_command(question, "always", clubs=True)


@route("my_view")
def read_my_view(question: Question) -> Iterator[Call]:
    """My assumptions and constraints"""
    yield Call("my_view")


def find_plan_names(question: Question) -> list[str]:
    """A name of one letter counts only after "plan", as "a" is also a word."""
    said = " ".join(map(fold, question.typed.split()))
    names = {name: fold(name).removeprefix("plan") for name in question.ctx.team_state.saved_plans}
    return [
        name
        for name, key in names.items()
        if (
            re.search(rf"\bplans? (?:\w+ \w+ )?{key}\b", said)
            if len(key) < 3
            else key in fold(said)
        )
    ]


@route("saved_plans")
def read_saved_plans(question: Question) -> Iterator[Call]:
    """My saved plans"""
    names = find_plan_names(question)
    compares = len(names) > 1 or question.says("compare|better|best")
    yield Call("saved_plans", given(action="compare", names=names) if compares else {})


@route()
def read_save_plan(question: Question) -> Iterator[Call]:
    """Save the plan"""
    name = NEW_NAME.search(question.typed)
    yield Call("saved_plans", given(action="save", names=name and [name[1]]))


@route()
def read_follow_plan(question: Question) -> Iterator[Call]:
    """Follow"""
    action = "unfollow" if question.says("stop|unfollow") else "follow"
    yield Call("saved_plans", given(action=action, names=find_plan_names(question)))


@route()
def read_delete_plan(question: Question) -> Iterator[Call]:
    """Delete"""
    if names := find_plan_names(question):
        yield Call("saved_plans", {"action": "delete", "names": names})
