"""Which team, rival or league plain words are taken to name."""

import pytest

from chat.agent.lookahead.question import Question
from chat.tools.calls import Call
from tests.agent.test_look_ahead import cards
from tests.commands.scoring import linked_context


def named_in(text, *earlier):
    return {
        key: value
        for _, arguments in cards(text, *earlier)
        for key, value in arguments.items()
        if key in ("entry", "league", "rival", "manager")
    }


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("can I win my league? 100 points behind", {}),
        ("im 2nd in my league, 120 behind the leader. who do i captain", {}),
        ("mini league: 150 pts off top, what are my chances", {}),
        ("I'm on 1850 points, what's my chance of catching Dave", {"rival": "Dave"}),
        ("I have 1850 and dave has 1907, can I catch him", {"rival": "dave"}),
        ("my rank is 150000, rate my team", {}),
        ("rate my team, 250000 OR", {}),
        ("my rank dropped to 450000, why", {}),
        ("how many points did I get, ranked 340000", {}),
        ("what do I need to get into the top 100000", {}),
    ],
)
def test_a_gap_a_total_or_a_rank_is_not_somebodys_id(text, named):
    assert cards(text)
    assert named_in(text) == named


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("can I catch 1003", {"rival": "1003"}),
        ("I'm 120 behind, can I catch 1003", {"rival": "1003"}),
        ("points for team 150000 overall", {"entry": 150000}),
        ("rate team 150000", {"entry": 150000}),
        ("rate the team with id 150000", {"entry": 150000}),
        ("rank history of 150000", {"entry": 150000}),
        ("show league 150", {"league": "150"}),
    ],
)
def test_an_id_is_still_an_id(text, named):
    assert named_in(text) == named


def test_a_leagues_id_does_not_hide_the_rival():
    question = Question(linked_context(1001), "can I catch Dave in league 123456")
    assert (question.league, question.person) == ("123456", "Dave")


def test_he_is_the_rival_whose_name_was_given_as_a_leagues():
    card = Call("get_chances", {"league": "Dave"}, result={"rival": "Dave B", "rival_entry": 1003})
    assert named_in("who do I captain to catch him", card) == {"rival": "1003"}


def test_a_tier_that_is_not_sampled_still_gets_the_top_managers():
    assert cards("what do the top 50k own") == [("get_top_managers", {})]


def test_a_head_to_head_league_is_not_this_weeks_match():
    assert named_in("chances of winning my h2h league") == {"league": "h2h"}
    assert named_in("will i win my h2h this week") == {"rival": "h2h"}


def test_a_cup_that_is_named_is_not_taken_for_the_default_one():
    assert named_in("what are my chances of winning my work cup tie") == {
        "rival": "cup",
        "league": "work",
    }
    assert named_in("what are my chances of winning my next cup tie") == {"rival": "cup"}
