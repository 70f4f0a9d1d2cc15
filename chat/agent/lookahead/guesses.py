"""From a question to calls. Whatever it plainly asks for is shown; the rest is background."""

from collections.abc import Iterator

from chat.agent.lookahead import own_team, public, searches
from chat.agent.lookahead.question import Question
from chat.tools.calls import Call

# So many names are a squad, not a comparison.
TYPED_SQUAD = 8


def guesses_for(question: Question) -> list[Call]:
    if len(question.players) >= TYPED_SQUAD:
        return list(own_team.typed_squad(question))
    calls = list(particular(question))
    return calls + list(own_team.squad(question, calls))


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
