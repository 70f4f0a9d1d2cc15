"""Users with a linked team. FPL is whatever `demo` or `replay` has made it."""

from uuid import uuid4

import pytest

from accounts.team.store import CorrectionStore
from chat.tools.context import ToolContext
from fpldata.managers.cache import cache_of
from tests.plugins.tools import Toolbox


@pytest.fixture(autouse=True)
def empty_manager_cache():
    cache_of.cache_clear()


@pytest.fixture
def manager():
    """`await manager(snapshot, now, user, entry_id)`: a toolbox for a new turn of that user's.

    Without an id it links nothing, and finds whatever the user has linked or said before.
    """

    async def start_turn(snapshot, now, user, entry_id=None, turn_id=None):
        if entry_id:
            await CorrectionStore(user, snapshot, now).link(entry_id)
        ctx = ToolContext(snapshot, user, now=now, turn_id=turn_id or uuid4())
        await ctx.reload()
        return Toolbox(ctx)

    return start_turn
