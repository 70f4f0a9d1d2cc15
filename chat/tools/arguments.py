"""Players and clubs together, as arguments of a tool or as typed after a command."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from chat.tools.context import ToolContext
from chat.tools.registry import Json
from chat.tools.resolve import Name
from fpldata.names import is_club, split_clubs, split_names

MAX_NAMES = 15

Names = Annotated[Sequence[Name], Field(max_length=MAX_NAMES)]


def players_and_clubs(ctx: ToolContext, text: str) -> Json:
    """The `players` and `clubs` arguments. A name that fits neither is taken for a player's."""
    names = split_clubs(ctx.snapshot, text)
    if not all(is_club(ctx.snapshot, name) for name in names):
        names = split_names(ctx.snapshot, text)
    clubs = [name for name in names if is_club(ctx.snapshot, name)]
    arguments = {"players": [name for name in names if name not in clubs], "clubs": clubs}
    return {key: value for key, value in arguments.items() if value}
