import pytest

from tests.plugins.forecast import projected


@pytest.fixture
def visitor(toolbox):
    """On the main recording, with no team. GW33 has doubles and GW34 has blanks."""
    return toolbox(*projected())


@pytest.fixture
def owner(replay, manager, alice):
    """`await owner(entry_id)` has linked that team of the main recording."""
    replay()

    async def link(entry_id=1001, snapshot=None):
        recorded, now = projected()
        return await manager(snapshot or recorded, now, alice, entry_id)

    return link
