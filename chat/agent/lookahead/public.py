"""Guesses that are the same whoever asks."""

import re
from collections.abc import Iterator

from chat.agent.lookahead.question import Question
from chat.agent.lookahead.topics import Topic
from chat.tools.calls import Call
from chat.tools.clubs.commands import START
from chat.tools.clubs.fixtures import MAX_GAMEWEEKS
from chat.tools.news.since import is_a_moment
from chat.tools.players.criteria import with_defaults
from chat.tools.registry import Json
from chat.tools.schedule import MAX_HORIZON
from fpldata.form.measures import Measure

TICKER_CLUBS = 8
BACKGROUND_ROWS = 5
SELECTIVE = {
    "max_price",
    "min_price",
    "max_owned_pct",
    "min_owned_pct",
    "yellow_cards",
    "per",
    "cheap",
}
SINCE = re.compile(r"\bsince ((?:last |the )?\w+(?: \d+)?)")
NOT_A_SEARCH = (Topic.OWN, Topic.LINEUP, Topic.CAPTAIN, Topic.ANY_CLUBS)
HOW_MANY = re.compile(r"\b(?:top|best) ([3-9]|1\d|2[0-5])\b(?![.,]\d)")


def given(**arguments: object) -> Json:
    return {name: value for name, value in arguments.items() if value}


def horizon(question: Question, most: int = MAX_HORIZON) -> int:
    count: int = question.criteria.get("next_gameweeks", 0)
    return min(count, most)


def players(question: Question) -> Iterator[Call]:
    if not question.names:
        return
    against = question.about(Topic.RECORD) and question.clubs and question.clubs[-1].name
    extras = given(
        gameweeks=horizon(question) > 1 and horizon(question),
        home_and_away=question.about(Topic.VENUE),
        against_club=against,
    )
    # "Is he fit?" needs no second copy of the card above it.
    shown = question.mentions.players or extras or question.about(Topic.FIXTURES)
    yield Call("get_players", {"names": question.names} | extras, background=not shown)


def ranking(question: Question) -> Iterator[Call]:
    wanted = {key: value for key, value in question.criteria.items() if key != "limit"}
    if question.about(Topic.ROTATION) and not question.players:
        yield Call(
            "find_rotation", {k: wanted[k] for k in ("position", "max_price") if k in wanted}
        )
        return
    wanted |= given(clubs=not question.names and [club.name for club in question.clubs])
    refined = wanted and question.about(Topic.FOLLOW_UP) and question.previous("rank_players")
    if not (refined or seeks_players(question)):
        return
    if count := HOW_MANY.search(question.mentions.outline):
        wanted["limit"] = int(count[1])
    if "next_gameweeks" in wanted:
        wanted["next_gameweeks"] = horizon(question) or 1
    if wanted.get("sort") == Measure.CLEAN_SHEETS and not looks_back(question):
        wanted["sort"] = Measure.EXPECTED_CLEAN_SHEETS.value
    own = question.about(Topic.OWN) and "position" not in wanted and question.ctx.squad_ready
    aside = bool(question.names) or question.about(*NOT_A_SEARCH)
    aside = aside or bool(question.latest("draft_squad") and question.about(Topic.BUYING))
    arguments = (refined or {}) | wanted | given(own_squad=own, limit=aside and BACKGROUND_ROWS)
    yield Call("rank_players", with_defaults(arguments), background=aside and not own)


def seeks_players(question: Question) -> bool:
    """ "Points" and "form" turn up in every kind of question, so a measure alone is not enough."""
    keys = question.criteria.keys()
    if question.names:
        return "position" in keys and bool(keys & SELECTIVE)
    if "position" in keys:
        return True
    if question.about(Topic.RIVALS, Topic.PRICES, Topic.CAPTAIN, Topic.LINEUP, Topic.TABLE):
        return False
    measured = "sort" in keys and not question.about(Topic.FIXTURES, Topic.SQUAD)
    return question.about(Topic.SEARCH) and bool(measured or keys & SELECTIVE)


def looks_back(question: Question) -> bool:
    return "last_gameweeks" in question.criteria or "most" in question.mentions.outline.split()


def fixtures(question: Question) -> Iterator[Call]:
    if question.names or not question.about(Topic.FIXTURES):
        return
    start, sort = START.search(question.text), question.criteria.get("sort")
    position = question.criteria.get("position")
    defensive = sort == Measure.CLEAN_SHEETS or position in ("GKP", "DEF")
    attacking = sort in (Measure.GOALS, Measure.XG) or position or "attack" in question.text.lower()
    arguments = given(
        clubs=[club.name for club in question.clubs],
        from_gameweek=start and int(start[1]) in question.ctx.snapshot.gameweeks and int(start[1]),
        gameweeks=horizon(question, MAX_GAMEWEEKS),
        rank_by="clean_sheets" if defensive else attacking and "attack",
        limit=not question.clubs and TICKER_CLUBS,
    )
    aside = not question.clubs and (seeks_players(question) or question.about(Topic.FIRST_PERSON))
    yield Call("get_fixtures", arguments, background=aside)


def clubs(question: Question) -> Iterator[Call]:
    if absent := [m.text for m in question.mentions.clubs if not m.found.match]:
        yield Call("get_teams", {"names": absent[:1]})  # It fails, saying who is in the league.
    if question.clubs and not (question.names and question.about(Topic.RECORD, Topic.BUYING)):
        aside = question.names or question.about(Topic.FIXTURES) or not question.mentions.clubs
        names = [club.name for club in question.clubs]
        yield Call("get_teams", {"names": names}, background=bool(aside))
    elif question.about(Topic.TABLE) and not question.about(Topic.OWN, Topic.LIVE):
        yield Call("get_teams")
    elif question.about(Topic.ANY_CLUBS) and not question.about(Topic.FIXTURES, Topic.RIVALS):
        yield Call("get_teams", background=True)
        yield Call("get_fixtures", {"limit": TICKER_CLUBS}, background=True)


def gameweek(question: Question) -> Iterator[Call]:
    week = question.ctx.snapshot.current_gameweek(question.ctx.now)
    if question.about(Topic.DEADLINE):
        busy = question.names or question.about(Topic.CAPTAIN, Topic.LINEUP, Topic.BUYING)
        yield Call("get_gameweek", background=bool(busy))
    elif week and question.about(Topic.AVERAGE) and not question.names:
        yield Call("get_gameweek", {"gameweek": week.id}, background=True)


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
    if not question.ctx.notebook.is_current or len(question.players) < len(question.names):
        return
    if question.about(Topic.PRICES):
        yield Call("get_prices", given(players=subjects(question).get("players")))
    elif question.about(Topic.NEWS) and not question.names:  # A profile has a player's news.
        since = SINCE.search(question.mentions.outline)
        moment = since and is_a_moment(question.ctx, since[1]) and since[1]
        yield Call("get_news", subjects(question) | given(since=moment))
