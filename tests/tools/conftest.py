import pytest
from msgspec.structs import replace

from fpldata.snapshot import Snapshot
from tests.plugins.forecast import projected
from tests.plugins.recordings import MAIN


@pytest.fixture
def tools_on(toolbox):
    """`tools_on(recording)`, with its forecast; keywords replace parts of its season."""

    def make(name=MAIN, owned_ids=(), **changes):
        snapshot, now = projected(name)
        if changes:
            snapshot = Snapshot(replace(snapshot.season, **changes))
        return toolbox(snapshot, now, owned_ids=frozenset(owned_ids))

    return make


@pytest.fixture
def tools(tools_on):
    """After GW32 of 2025/26. Six clubs play twice in GW33 and not at all in GW34."""
    return tools_on()
