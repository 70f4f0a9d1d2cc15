"""Guesses that are the same whoever asks."""

from collections.abc import Iterator

from chat.agent.lookahead.question import Question, given
from chat.agent.lookahead.searches import seeks_players
from chat.agent.lookahead.topics import Topic
from chat.commands.registry import MAX_LENGTH
from chat.tools.calls import Call
from chat.tools.clubs.fixtures import MAX_GAMEWEEKS
from chat.tools.registry import Json
from fpldata.parsing.cursor import Cursor
from fpldata.parsing.dates import take_moment
from fpldata.stats.measures import Measure

TICKER_CLUBS = 8


def players(question: Question) -> Iterator[Call]:
    if not question.names:
        return
    against = question.about(Topic.RECORD) and question.clubs and question.clubs[-1].name
    extras = given(
        gameweeks=question.horizon() > 1 and question.horizon(),
        home_and_away=question.about(Topic.VENUE),
        against_club=against,
    )
    # "Is he fit?" needs no second copy of the card above it.
    shown = question.mentions.players or extras or question.about(Topic.FIXTURES)
    yield Call("get_players", {"names": question.names} | extras, background=not shown)


def fixtures(question: Question) -> Iterator[Call]:
    if question.names or not question.about(Topic.FIXTURES):
        return
    sort, position = question.criteria.get("sort"), question.criteria.get("position")
    defensive = sort == Measure.CLEAN_SHEETS or position in ("GKP", "DEF")
    attacking = sort in (Measure.GOALS, Measure.XG) or position or "attack" in question.text.lower()
    arguments = given(
        clubs=[club.name for club in question.clubs],
        from_gameweek=question.gameweek,
        gameweeks=question.horizon(MAX_GAMEWEEKS),
        rank_by="clean_sheets" if defensive else attacking and "attack",
        limit=not question.clubs and TICKER_CLUBS,
    )
    aside = not question.clubs and (seeks_players(question) or question.about(Topic.FIRST_PERSON))
    yield Call("get_fixtures", arguments, background=aside)


def clubs(question: Question) -> Iterator[Call]:
    if absent := [m.text for m in question.mentions.clubs if not m.found.match]:
        yield Call("get_teams", {"names": absent[:1]})  # It fails, saying who is in the league.
    if question.clubs and not (question.names and question.about(Topic.RECORD, Topic.BUYING)):
        in_passing = question.about(Topic.FIXTURES, Topic.NOT_A_CLUB)
        aside = question.names or in_passing or not question.mentions.clubs
        names = [club.name for club in question.clubs]
        yield Call("get_teams", {"names": names}, background=bool(aside))
    elif question.about(Topic.TABLE) and not question.about(Topic.OWN, Topic.LIVE):
        yield Call("get_teams")
    elif question.about(Topic.ANY_CLUBS) and not question.about(Topic.FIXTURES, Topic.RIVALS):
        yield Call("get_teams", background=True)
        yield Call("get_fixtures", {"limit": TICKER_CLUBS}, background=True)


def gameweek(question: Question) -> Iterator[Call]:
    if question.about(Topic.DEADLINE):
        busy = question.names or question.about(Topic.CAPTAIN, Topic.LINEUP, Topic.BUYING)
        yield Call("get_gameweek", background=bool(busy))
    elif question.about(Topic.SUMMARY) and not (question.names or question.clubs):
        current = question.ctx.snapshot.current_gameweek(question.ctx.now)
        number = question.gameweek or (current and current.id)
        aside = question.about(Topic.FIRST_PERSON, Topic.RIVALS)
        yield Call("get_gameweek", given(gameweek=number), background=aside)


def subjects(question: Question) -> Json:
    players = [question.name_of(player) for player in question.players]
    return given(players=players, clubs=not players and [club.name for club in question.clubs])


def live(question: Question) -> Iterator[Call]:
    begun = question.ctx.snapshot.current_gameweek(question.ctx.now)
    unnamed = question.about(Topic.RIVALS, Topic.FIRST_PERSON) or seeks_players(question)
    if begun and question.about(Topic.LIVE) and (subjects(question) or not unnamed):
        yield Call("get_live", subjects(question), background=begun.checked)


def prices_and_news(question: Question) -> Iterator[Call]:
    """Both mark the user's own players, so neither can do without the squad."""
    if not question.ctx.team_state.is_current or len(question.players) < len(question.names):
        return
    if question.about(Topic.PRICES):
        yield Call("get_prices", given(players=subjects(question).get("players")))
    elif question.about(Topic.NEWS) and not question.names:  # A profile has a player's news.
        moment = take_moment(Cursor(question.text[:MAX_LENGTH]), bare=False)
        yield Call("get_news", subjects(question) | given(since=moment))
