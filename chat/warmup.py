"""Building a process's indexes before its first question, which would otherwise wait for them."""

import asyncio
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import NoReturn

from django.conf import settings

from accounts.models import User
from chat.agent.lookahead.question import Question
from chat.agent.lookahead.registry import all_routes
from chat.commands.registry import all_commands
from chat.tools.context import ToolContext
from chat.tools.registry import ToolError
from fpldata.clock import game_now
from fpldata.errors import GameError
from fpldata.forecast.expected import Forecast
from fpldata.names.index import NameIndex
from fpldata.names.stopwords import is_ordinary, is_surname
from fpldata.simulation.draws import draw_ahead, run_off_loop
from fpldata.snapshot import Snapshot
from fpldata.stats.outlook import clean_sheet_chances, expected_goals
from fpldata.stats.table import standings
from fpldata.stats.totals import Totals
from fpldata.store import current_snapshot

INDEXES = (NameIndex, clean_sheet_chances, Totals, standings, expected_goals)
RETRY_SECONDS = 1
DRAW_EVERY_SECONDS = 5


def import_model_sdk() -> None:
    """It is a third of a web process's start and a fifth of its memory, so only if it is needed."""
    if settings.ANTHROPIC_API_KEY:
        import_module("chat.agent.claude")


async def warm_up() -> None:
    """Once is enough: each later version is indexed like the one before it."""
    while (snapshot := await current_snapshot()) is None:  # noqa: ASYNC110
        await asyncio.sleep(RETRY_SECONDS)
    await asyncio.to_thread(build_indexes, snapshot)


async def keep_drawn() -> NoReturn:
    """Draw the matches whose forecast has moved, so that a question about chances need not."""
    drawn_version = None
    while True:
        await asyncio.sleep(DRAW_EVERY_SECONDS)
        if (snapshot := await current_snapshot()) and snapshot.version != drawn_version:
            drawn_version = snapshot.version
            with suppress(GameError):  # The forecast comes in a later version.
                await run_off_loop(partial(draw_ahead, Forecast(snapshot, game_now())))


def build_indexes(snapshot: Snapshot) -> None:
    is_ordinary("zzz")
    is_surname("zzz")
    for index in INDEXES:
        snapshot.derived(index)
    compile_readers(ToolContext(snapshot, User()))


def compile_readers(ctx: ToolContext) -> None:
    """The readers of typed text compile each pattern the first time that they try it."""
    question = Question(ctx, "news")
    for intent in question.chances:
        all_routes()[intent].read(question)
    for command in all_commands().values():
        with suppress(ToolError):
            command.calls(ctx, "")
