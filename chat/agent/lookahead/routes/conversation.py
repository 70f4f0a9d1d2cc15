"""Follow-ups, and what needs no look-up."""

from collections.abc import Iterator

from chat.agent.lookahead.question import Question
from chat.agent.lookahead.registry import all_routes, route
from chat.agent.lookahead.routes.clubs import read_club
from chat.agent.lookahead.routes.players import read_player, read_ranking
from chat.tools.calls import Call
from chat.tools.registry import Json, all_tools

# Constraints add up from one turn to the next. Any other argument is replaced.
CUMULATIVE = {"keep", "ban", "include", "exclude_clubs"}


@route()
def read_follow_up(question: Question) -> list[Call]:
    """The same again"""
    asked = (revise(call, question) for call in reversed(question.earlier))
    revised = [call for calls in asked for call in calls]
    # Of a turn's cards, a player's profile is the least particular.
    revised.sort(key=lambda call: call.name == "get_players")
    if revised:
        return revised[:1]
    named = [*read_player(question)] or [*read_club(question)]
    return named or [call for call in read_ranking(question) if call.arguments]


def revise(call: Call, question: Question) -> Iterator[Call]:
    """The call with what the follow-up changes, if it changes anything."""
    if call.name not in all_tools() or all_tools()[call.name].writes:
        return
    if question.players and (sold := find_sold(call)):
        sides = {
            "sell": question.owned or sold,
            "buy": question.unowned or call.arguments.get("buy"),
        }
        yield Call("check_transfers", {side: names for side, names in sides.items() if names})
        return
    if call.name == "rank_captains" and question.names:
        first = [question.name_of(player) for player in question.find_card_players(call)]
        yield Call(call.name, call.arguments | {"names": first + question.names})
        return
    routes = (each for each in all_routes().values() if call.name in each.tools)
    for changes in (c.arguments for r in routes for c in r.read(question) if c.name == call.name):
        names = question.exact_names.items()
        if changes and all(typed in str(changes) or name in str(changes) for typed, name in names):
            yield Call(call.name, merge_arguments(call.arguments, changes))


def find_sold(call: Call) -> list[str]:
    first_idea = call.arguments.get("ideas", [call.arguments])[0]
    replaced = call.arguments.get("replacing")
    return [replaced] if replaced else first_idea.get("sell", [])


def merge_arguments(old: Json, new: Json) -> Json:
    return old | new | {key: old[key] + new[key] for key in old.keys() & new.keys() & CUMULATIVE}


@route()
def read_explain(question: Question) -> list[Call]:
    return []


@route()
def read_thanks(question: Question) -> list[Call]:
    return []


@route()
def read_help(question: Question) -> list[Call]:
    return []


@route()
def read_off_topic(question: Question) -> list[Call]:
    return []
