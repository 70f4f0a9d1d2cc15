"""Requests for alerts."""

from collections.abc import Iterator

from chat.agent.lookahead.loose_text import run_command
from chat.agent.lookahead.question import Question
from chat.agent.lookahead.registry import route
from chat.tools.calls import Call


@route("set_alerts")
def read_set_alerts(question: Question) -> Iterator[Call]:
    """Set alerts"""
    yield from run_command(question, "alerts")


@route()
def read_watch(question: Question) -> Iterator[Call]:
    """Watchlist"""
    is_dropped = question.says("off|remove|stop|unwatch|from")
    yield from run_command(question, "unwatch" if is_dropped else "watch")


@route("get_alerts")
def read_alerts(question: Question) -> Iterator[Call]:
    """My alerts"""
    yield Call("get_alerts")
