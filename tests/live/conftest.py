import json
from collections import Counter

import pytest

from fpldata.api import client
from fpldata.api.errors import FplError
from fpldata.demo.api import respond
from fpldata.demo.calendar import BEFORE_DEADLINE, IN_PLAY
from fpldata.demo.people import DEMO_ENTRY_ID
from tests.plugins.recordings import recorded


class DemoFpl:
    """The demo's pages, counted, with `edits` by the start of a path. An edit changes in place."""

    def __init__(self):
        self.requests = Counter()
        self.edits = {}
        self.down_for = None  # The start of the paths that fail: "" for all.

    def __call__(self, path):
        self.requests[path] += 1
        if self.down_for is not None and path.startswith(self.down_for):
            raise FplError("FPL is updating the game.")
        body = respond(path)
        for start, edit in self.edits.items():
            if body and path.startswith(start):
                edit(page := json.loads(body))
                body = json.dumps(page).encode()
        return body


@pytest.fixture
def fpl(monkeypatch):
    monkeypatch.setattr(client, "respond", stand_in := DemoFpl())
    return stand_in


@pytest.fixture
def linked(demo_at, manager, alice, fpl):
    """`await linked(moment, entry_id)`: Alice's toolbox, on the demo."""

    async def link(now, entry_id=DEMO_ENTRY_ID):
        return await manager(demo_at(now), now, alice, entry_id)

    return link


@pytest.fixture
async def saturday(linked):
    return await linked(IN_PLAY)


@pytest.fixture
async def friday(linked):
    return await linked(BEFORE_DEADLINE)


@pytest.fixture
def recording(replay, toolbox):
    """`recording(name)`: a toolbox for someone with no team, with that recording as FPL."""

    def load(name):
        replay(name)
        return toolbox(*recorded(name))

    return load
