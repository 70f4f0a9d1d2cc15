from pathlib import Path

from chat.commands.registry import all_commands
from chat.tools.registry import all_tools

MANUAL = Path(__file__).resolve().parents[2] / "docs/tools.md"


def test_the_manual_lists_every_tool_and_command():
    names, manual = [*all_tools(), *(f"/{name}" for name in all_commands())], MANUAL.read_text()
    assert len(names) > 40
    assert [name for name in names if f"`{name}`" not in manual] == []
