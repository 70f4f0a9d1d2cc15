"""Building a process's indexes before its first question, which would otherwise wait for them."""

import asyncio
from contextlib import suppress

from accounts.models import User
from chat.agent.lookahead.guesses import guesses_for
from chat.agent.lookahead.question import Question
from chat.commands.registry import all_commands
from chat.tools.context import ToolContext
from chat.tools.registry import ToolError
from fpldata.names.index import NameIndex
from fpldata.names.stopwords import is_ordinary, is_surname
from fpldata.snapshot import Snapshot
from fpldata.stats.outlook import clean_sheet_chances, expected_goals
from fpldata.stats.table import standings
from fpldata.stats.totals import Totals
from fpldata.store import current_snapshot

INDEXES = (NameIndex, clean_sheet_chances, Totals, standings, expected_goals)
RETRY_SECONDS = 1


async def warm_up() -> None:
    """Once is enough: each later version is indexed like the one before it."""
    while (snapshot := await current_snapshot()) is None:  # noqa: ASYNC110
        await asyncio.sleep(RETRY_SECONDS)
    await asyncio.to_thread(build_indexes, snapshot)


def build_indexes(snapshot: Snapshot) -> None:
    is_ordinary("zzz")
    is_surname("zzz")
    for index in INDEXES:
        snapshot.derived(index)
    compile_readers(ToolContext(snapshot, User()))


def compile_readers(ctx: ToolContext) -> None:
    """The readers of typed text compile each pattern the first time that they try it."""
    guesses_for(Question(ctx, "news", []))
    for command in all_commands().values():
        with suppress(ToolError):
            command.calls(ctx, "")
