"""A button that makes an exact call. Its label is the turn's question, and is never read."""

import msgspec
from django.utils.html import format_html
from django.utils.safestring import SafeString

from chat.commands.reading import with_reading
from chat.tools.calls import Call
from chat.tools.registry import Json, ToolError, all_tools
from fpldata.parsing.cursor import ParseError


class Button(msgspec.Struct, omit_defaults=True):
    """It needs no signature, as it can do only what its user can do through the API."""

    tool: str
    arguments: Json = {}  # Players are given by `player_reference`.
    explain: bool = False  # Whether a model, if there is one, then answers the label.

    def attributes(self, label: str) -> SafeString:
        # A template's literals are of a subclass of str, which msgspec does not encode by itself.
        encoded = msgspec.json.encode(self, enc_hook=str.__str__).decode()
        return format_html('data-ask="{}" data-call="{}"', label, encoded)


class Offer(msgspec.Struct):
    """A call that a question may have meant, which is made only if the user taps it."""

    label: str
    tool: str
    arguments: Json
    saves: bool


def read_button(encoded: str) -> tuple[Call, bool]:
    """Its call, and whether to explain the result."""
    try:
        button = msgspec.json.decode(encoded, type=Button)
        if button.tool in all_tools():
            checked = with_reading(Call(button.tool, button.arguments))
            return Call(checked.name, checked.arguments), button.explain
    except (msgspec.DecodeError, RecursionError, ParseError):
        pass
    raise ToolError("That button no longer works. Ask in your own words.")
