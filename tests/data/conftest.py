import json
from functools import cache

import pytest

from fpldata.refresh.lock import refresh_lock
from fpldata.refresh.run import refresh
from tests.plugins.recordings import recorded_page

DAY_ONE = "2026-27-gw1-day1-done"
GW19 = "2025-26-gw19-in-play"
FEW_PLAYERS = 12
RAYA = 1


@cache
def few_players(name):
    """A recording's bootstrap with Arsenal's first players only, which makes a refresh quick."""
    bootstrap = json.loads(recorded_page(name, "bootstrap-static"))
    bootstrap["elements"] = [row for row in bootstrap["elements"] if row["id"] <= FEW_PLAYERS]
    return json.dumps(bootstrap).encode()


class Fpl:
    """The replay server, with pages that a test can change."""

    def __init__(self, replay):
        self.replay = replay
        self.server = replay(DAY_ONE)
        self.recorded_answer, self.server.answer = self.server.answer, self.answer
        self.move_to(DAY_ONE)

    def move_to(self, name):
        self.replay(name)
        self.name = name
        self.replies = {"bootstrap-static": (200, few_players(name))}

    def answer(self, path, query):
        if path not in self.replies or self.server.fault:
            return self.recorded_answer(path, query)
        self.server.requests[path] += 1
        status, body = self.replies[path]
        return status, "application/json", body

    def edit(self, path, change):
        body = self.replies[path][1] if path in self.replies else recorded_page(self.name, path)
        page = json.loads(body)
        change(page)
        self.replies[path] = (200, json.dumps(page).encode())

    def edit_player(self, player_id, **fields):
        self.edit("bootstrap-static", lambda page: row(page["elements"], player_id).update(fields))

    def edit_fixture(self, fixture_id, **fields):
        self.edit("fixtures", lambda page: row(page, fixture_id).update(fields))

    def refresh(self, **options):
        self.server.requests.clear()
        with refresh_lock(wait=True):
            return refresh(**options)

    @property
    def requested(self):
        return set(self.server.requests)


def row(rows, row_id):
    return next(each for each in rows if each["id"] == row_id)


@pytest.fixture
def fpl(replay, transactional_db):
    return Fpl(replay)
