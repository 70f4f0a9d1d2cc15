import pytest

from fpldata.demo.calendar import BEFORE_DEADLINE, IN_PLAY
from fpldata.demo.people import DEMO_ENTRY_ID
from tests.live.conftest import fpl  # noqa: F401
from tests.plugins.forecast import with_forecast


@pytest.fixture
def linked(demo_at, manager, alice, fpl):  # noqa: F811
    """`await linked(moment, entry_id)`: Alice's toolbox, on the demo with its forecast."""

    async def link(now, entry_id=DEMO_ENTRY_ID):
        return await manager(with_forecast(demo_at(now), now), now, alice, entry_id)

    return link


@pytest.fixture
async def saturday(linked):
    return await linked(IN_PLAY)


@pytest.fixture
async def friday(linked):
    return await linked(BEFORE_DEADLINE)
