"""Guesses for questions that look for players rather than name them."""

import re
from collections.abc import Iterator

from chat.agent.lookahead.question import Question, given
from chat.agent.lookahead.topics import Topic
from chat.commands.criteria import with_defaults
from chat.tools.calls import Call
from chat.tools.registry import Json
from fpldata.parsing.numbers import NUMBER, parse_number
from fpldata.stats.measures import Measure

BACKGROUND_ROWS = 5
SELECTIVE = {
    "cheap",
    "max_owned_pct",
    "max_price",
    "min_owned_pct",
    "min_price",
    "per",
    "yellow_cards",
}
HOW_MANY = re.compile(rf"\b(?:top|best) (?!1 |2 |one|two)({NUMBER})\b(?![.,]\d| ?m\b)")


def ranking(question: Question) -> Iterator[Call]:
    terms = terms_of(question)
    earlier = question.previous("rank_players") if terms and question.about(Topic.FOLLOW_UP) else {}
    if question.about(Topic.ROTATION) and not question.players:
        yield Call("find_rotation", {k: terms[k] for k in ("position", "max_price") if k in terms})
    elif earlier or seeks_players(question):
        own = "own_squad" in terms and not question.about(Topic.LINEUP, Topic.CAPTAIN)
        aside = not own and is_incidental(question)
        arguments = earlier | terms | given(limit=aside and BACKGROUND_ROWS)
        yield Call("rank_players", with_defaults(arguments), background=aside)
    elif question.about(Topic.BUYING) and question.about(Topic.SEARCH) and not question.names:
        yield Call("rank_players", background=True)


def terms_of(question: Question) -> Json:
    terms = question.criteria | given(next_gameweeks=question.horizon())
    count = HOW_MANY.search(question.mentions.masked_text)
    clubs = "exclude_clubs" if question.about(Topic.NOT_A_CLUB) else "clubs"
    if terms.get("sort") == Measure.CLEAN_SHEETS and not looks_back(question):
        terms["sort"] = Measure.EXPECTED_CLEAN_SHEETS.value
    return terms | given(
        **{clubs: not question.names and [club.name for club in question.clubs]},
        limit=count and parse_number(count[1]),
        own_squad=question.about(Topic.OF_MINE) and question.ctx.squad_ready,
    )


def looks_back(question: Question) -> bool:
    return "last_gameweeks" in question.criteria or "most" in question.mentions.masked_text.split()


def seeks_players(question: Question) -> bool:
    """Points and form turn up in every kind of question, so a measure alone is not enough."""
    keys = question.criteria.keys()
    if "position" in keys:
        return not question.names or bool(keys & SELECTIVE)
    elsewhere = (Topic.RIVALS, Topic.PRICES, Topic.CAPTAIN, Topic.LINEUP, Topic.TABLE)
    if question.names or question.about(*elsewhere):
        return False
    in_passing = question.about(Topic.FIXTURES, Topic.SQUAD) and not question.about(Topic.OF_MINE)
    measured = "sort" in keys and not in_passing
    return question.about(Topic.SEARCH) and bool(measured or keys & SELECTIVE)


def is_incidental(question: Question) -> bool:
    """Whether a position came up on the way to some other question."""
    edits_a_draft = question.latest("draft_squad") and question.about(Topic.BUYING)
    other = question.about(Topic.OWN, Topic.LINEUP, Topic.CAPTAIN, Topic.ANY_CLUBS)
    return bool(question.names or other or edits_a_draft)
