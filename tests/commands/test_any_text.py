"""What holds for every command, whatever is typed after it."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat.commands.registry import all_commands
from chat.tools.registry import ToolError, all_tools
from tests.commands.scoring import linked_context

WORDS = """
    Bowen Watkins saka C Wilson arsenal (CHE) to for in out > <- | sold buy keep not no don't or and
    without wildcard fh34 bb saving hit -4 transfers itb ft leave 0,5m £7.5 500k 0 3 99 9999 five
    gw gw34 gw99 33-38 week weeks next last this by from until since 21/8 31/2 tues ago mids under
    between % per 90 xg starts benched mins ( ) , . … é 漢 ٣ ² İ \n
"""
texts = st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=5), max_size=8).map(" ".join)
seeded = settings(derandomize=True, deadline=None, database=None)
# These hand their text on, to the reader of squads or links, or to a search by name.
FREE_TEXT = {"rank", "team", "lineup", "analyze_team", "league", "rival"}
FREE_TEXT |= {"chances", "goal", "save_goal", "need", "season"}
FREE_TEXT |= {"save", "follow", "plans"}  # Any words can name a plan.


@pytest.mark.slow
@settings(seeded, max_examples=400)
@given(texts)
def test_any_text_gives_advice_or_calls_that_the_tools_accept(text):
    for command in all_commands().values():
        calls = []
        with suppress(ToolError):
            calls = command.calls(linked_context(1001), text)
        for call in calls:
            all_tools()[call.name].arguments.model_validate(call.arguments)


@settings(seeded, max_examples=150)
@given(
    st.sampled_from([c for c in all_commands().values() if c.name not in FREE_TEXT]),
    st.sampled_from(["tomorrow", "Unless", "perhaps", "purple submarine"]),
    st.integers(0, 9),
)
def test_a_word_that_means_nothing_to_a_command_is_never_dropped(command, stray, place):
    clauses = command.example.split(" or /")[0].split(", /")[0].split(", ")
    clauses.insert(place, stray)
    with pytest.raises(ToolError, match=stray.split()[0]):
        command.calls(linked_context(1001), ", ".join(clauses))
