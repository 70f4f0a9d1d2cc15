"""A list of players or clubs, as an argument of a tool."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from chat.tools.resolve import Name

MAX_NAMES = 15

Names = Annotated[Sequence[Name], Field(max_length=MAX_NAMES)]
