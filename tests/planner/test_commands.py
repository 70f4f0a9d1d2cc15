import pytest

from chat.commands.registry import parse_command
from chat.tools.planning.arguments import split_slots
from chat.tools.registry import ToolError
from fpldata.game import Position
from fpldata.planner.ideas import Slot
from tests.plugins.recordings import recorded


@pytest.fixture
def read(toolbox):
    def arguments(typed):
        command, text = parse_command(typed)
        (call,) = command.calls(toolbox(*recorded()).ctx, text)
        return call.arguments

    return arguments


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("", {}),
        ("3", {"horizon": 3}),
        ("my next 5, NO HITS, keep gab", {"horizon": 5, "max_hits": 0, "keep": ["gab"]}),
        ("keep gab but no saka please", {"keep": ["gab"], "ban": ["saka"]}),
        ("2ft 0.7 itb", {"free_transfers": 2, "bank": 0.7}),
        ("get haaland without selling bruno", {"buy": ["haaland"], "keep": ["bruno"]}),
        (
            "4 weeks at most 2 moves leave £1.5m itb",
            {"horizon": 4, "max_moves": 2, "leave_in_bank": 1.5},
        ),
        ("no saka, joão pedro and van dijk", {"ban": ["saka", "joão pedro", "van dijk"]}),
        ("fh34, bb", {"chips": [{"chip": "freehit", "gameweek": 34}, {"chip": "bboost"}]}),
        ("triple captain now", {"chips": [{"chip": "3xc", "gameweek": 33}]}),
        ("wildcard 6 weeks", {"chips": [{"chip": "wildcard"}], "horizon": 6}),
        ("no chips", {"no_chips": ["wildcard", "freehit", "bboost", "3xc"]}),
        ("save my wildcard, no hits", {"no_chips": ["wildcard"], "max_hits": 0}),
        ("no Leeds defenders, keep gab", {"ban": ["Leeds defenders"], "keep": ["gab"]}),
        ("avoid mids from man city and saka", {"ban": ["mids from man city", "saka"]}),
        ("without Nott'm Forest's DEF", {"ban": ["Nott'm Forest's DEF"]}),
        ("how sure are you?", {"how_sure": True}),
        ("gw33", {}),
        ("gw33-36", {"horizon": 4}),
    ],
)
def test_a_plan_is_steered_in_everyday_phrases(read, text, arguments):
    assert read(f"/plan_gameweek {text}") == arguments


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("no Haaland", {"ban": ["Haaland"]}),
        ("6 weeks with saka keep rice", {"horizon": 6, "include": ["rice", "saka"]}),
        ("free hit gw34", {"kind": "freehit", "gameweek": 34}),
        ("gw35, bb 36", {"gameweek": 35, "chips": [{"chip": "bboost", "gameweek": 36}]}),
        ("no spurs defenders, no bb", {"ban": ["spurs defenders"], "no_chips": ["bboost"]}),
        ("£101.5m", {"budget": 101.5}),
        ("with a 4.5 keeper and saka", {"include": ["4.5 keeper", "saka"]}),
    ],
)
def test_a_draft_is_steered_in_everyday_phrases(read, text, arguments):
    assert read(f"/wildcard {text}") == arguments


@pytest.mark.parametrize(("text", "why"), [("be bold", "“bold” was not"), ("x" * 501, "500")])
def test_words_that_were_not_understood_are_not_ignored(read, text, why):
    with pytest.raises(ToolError, match=why):
        read(f"/plan_gameweek {text}")


@pytest.mark.parametrize("text", ["4.5 def", "a £4.5m Defender", "DEF under 4,5", "def <=4.5"])
def test_an_open_place_is_read_however_it_is_typed(text):
    assert split_slots([text, "Saka"]) == (
        ["Saka"],
        (Slot(position=Position.DEF, max_price_tenths=45),),
    )


@pytest.mark.parametrize(
    ("typed", "arguments"),
    [
        ("/chips", {}),
        ("/chips when should I play my bench boost?", {"chip": "bboost"}),
        ("/captain_analysis after the plan", {"after_plan": True}),
        ("/lineup GW34 after my transfers", {"gameweek": 34, "after_plan": True}),
    ],
)
def test_chips_and_advice_after_the_plan_can_be_asked_for(read, typed, arguments):
    assert read(typed) == arguments
