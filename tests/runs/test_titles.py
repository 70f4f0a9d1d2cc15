import pytest

from chat.commands.registry import all_commands
from chat.runs.titles import SUBJECTS, make_title


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("/deadline", "Deadline and matches"),
        (" /Ready ", "Deadline check"),
        ("/captain analysis  Saka or\nPalmer", "Captain: Saka or Palmer"),
        ("/team briefing: Arsenal", "Club briefing: Arsenal"),
        ("/help", "Commands"),
        ("/nonsense", "Commands"),
        ("Saka  and/or Palmer?", "Saka and/or Palmer?"),
        ("/compare " + "x" * 200, "Comparison: " + "x" * 67 + "…"),
    ],
)
def test_a_chat_is_titled_by_its_subject(question, title):
    assert make_title(question) == title


def test_every_command_has_a_subject():
    assert SUBJECTS.keys() == all_commands().keys()
