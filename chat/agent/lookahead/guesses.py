"""From a question to calls. Whatever it plainly asks for is shown; the rest is background."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from chat.agent.lookahead import own_team, public, searches
from chat.agent.lookahead.question import Question
from chat.commands.reading import with_reading
from chat.tools.calls import Call
from fpldata.parsing.cursor import ParseError
from fpldata.parsing.squads import is_my_team

# So many names are a squad, not a comparison.
TYPED_SQUAD = 8


def guesses_for(question: Question) -> list[Call]:
    if len(question.players) >= TYPED_SQUAD or is_my_team(question.text):
        return list(own_team.typed_squad(question))
    calls = list(acceptable(particular(question)))
    return calls + list(own_team.squad(question, calls))


def acceptable(calls: Iterable[Call]) -> Iterator[Call]:
    """A guess that its tool would reject was a wrong one."""
    for call in calls:
        with suppress(ParseError):
            read = with_reading(call)
            yield replace(read, reading="") if call.background else read


def particular(question: Question) -> Iterator[Call]:
    yield from public.players(question)
    yield from own_team.captains(question)
    yield from own_team.lineup(question)
    yield from own_team.transfers(question)
    yield from public.live(question)
    yield from public.prices_and_news(question)
    yield from searches.ranking(question)
    yield from public.fixtures(question)
    yield from public.clubs(question)
    yield from public.gameweek(question)
