"""A manager whose season a test writes, on the fictional season's players."""

import asyncio
import json
from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta

import pytest
from msgspec.structs import replace

from fpldata.api.client import FplResponse
from fpldata.api.errors import FplError, FplMissing
from fpldata.demo.calendar import deadline
from fpldata.game import Position, Status
from fpldata.snapshot import Snapshot
from tests.plugins.demo import demo_snapshot
from tests.plugins.tools import card_html

ENTRY = 4242


def eve_of(gameweek):
    return deadline(gameweek) - timedelta(hours=16)


def changed(snapshot, **players):
    """`changed(snapshot, Okonedo={"price_tenths": 58})`, by FPL's name for each player."""
    edited = tuple(replace(p, **players.get(p.name, {})) for p in snapshot.season.players)
    return Snapshot(replace(snapshot.season, players=edited))


def plain_players(snapshot, position, club_id):
    """Those who are fit, with a name of one word that is theirs alone."""
    names = Counter(player.name for player in snapshot.players.values())
    return [
        p
        for p in snapshot.players.values()
        if (p.position, p.club_id, p.status) == (position, club_id, Status.AVAILABLE)
        and names[p.name] == 1
        and p.name.isalpha()
    ]


@dataclass
class Career:
    """Starts with a player from each of clubs 4 to 18, in a 4-4-2."""

    snapshot: Snapshot
    first_gameweek: int = 1
    name: str = "Test Team"
    bank_tenths: int = 0
    chips: dict = field(default_factory=dict)
    moves: list = field(default_factory=list)
    published: int = 0  # The last gameweek that FPL shows.

    def __post_init__(self):
        shape = "GKP DEF DEF DEF DEF MID MID MID MID FWD FWD GKP DEF MID FWD"
        self.players = [
            plain_players(self.snapshot, Position(position), club_id)[0]
            for club_id, position in enumerate(shape.split(), 4)
        ]

    def target(self, place, club_id=19):
        """Someone who could replace the player in that place."""
        return plain_players(self.snapshot, self.players[place].position, club_id)[-1]

    def swap(self, gameweek, out, new, paid=None, received=None):
        self.moves.append(
            {
                "event": gameweek,
                "element_out": out.id,
                "element_out_cost": received or paid or new.price_tenths,
                "element_in": new.id,
                "element_in_cost": paid or new.price_tenths,
            }
        )

    def pages(self):
        weeks = range(self.first_gameweek, self.published + 1)
        chips = [{"name": chip, "event": w} for w, chip in self.chips.items() if w in weeks]
        return {
            "": {"id": ENTRY, "name": self.name, "started_event": self.first_gameweek},
            "history/": {"current": [self._row(week) for week in weeks], "chips": chips},
            "transfers/": [move for move in self.moves[::-1] if move["event"] in weeks],
        } | {f"event/{week}/picks/": self._picks(week) for week in weeks}

    def _lasting(self, gameweek):
        return [
            move
            for move in self.moves
            if move["event"] <= gameweek and self.chips.get(move["event"]) != "freehit"
        ]

    def _row(self, gameweek):
        spent = sum(m["element_in_cost"] - m["element_out_cost"] for m in self._lasting(gameweek))
        free = self.chips.get(gameweek) in ("wildcard", "freehit")
        made = 0 if free else sum(move["event"] == gameweek for move in self.moves)
        return {"event": gameweek, "bank": self.bank_tenths - spent, "event_transfers": made}

    def _picks(self, gameweek):
        ids = [player.id for player in self.players]
        for move in self._lasting(gameweek - 1) + [m for m in self.moves if m["event"] == gameweek]:
            ids[ids.index(move["element_out"])] = move["element_in"]
        picks = [
            {"element": i, "position": n, "is_captain": n == 10, "is_vice_captain": n == 11}
            for n, i in enumerate(ids, 1)
        ]
        chip = self.chips.get(gameweek)
        return {"picks": picks, "active_chip": chip, "entry_history": self._row(gameweek)}


class Fpl:
    """Serves one career. Set `fault` to fail, or clear `answering` to hang."""

    def __init__(self, career):
        self.career, self.fault, self.frozen = career, None, {}
        self.requests = Counter()
        self.answering = asyncio.Event()
        self.answering.set()

    async def fetch(self, path, lane):
        self.requests[path] += 1
        await self.answering.wait()
        if self.fault:
            raise FplError(self.fault)
        pages = self.career.pages() | self.frozen
        if (page := pages.get(path.removeprefix(f"entry/{ENTRY}/"))) is None:
            raise FplMissing(path)
        return FplResponse(json.dumps(page).encode())


@pytest.fixture
def career():
    return Career(demo_snapshot())


@pytest.fixture
def fpl(career, monkeypatch):
    server = Fpl(career)
    monkeypatch.setattr("fpldata.managers.client.fetch", server.fetch)
    return server


@pytest.fixture
def before(fpl, career, manager, alice):
    """`await before(gameweek)` is a new turn of Alice's, whose team is linked at the first."""
    linked = []

    async def start_turn(gameweek, published=None, turn_id=None, **players):
        career.published = gameweek - 1 if published is None else published
        snapshot = changed(career.snapshot, **players) if players else career.snapshot
        entry_id = None if linked else ENTRY
        linked.append(True)
        return await manager(snapshot, eve_of(gameweek), alice, entry_id, turn_id)

    return start_turn


def owned(squad):
    return {player["name"]: player for player in squad["players"]}


@dataclass
class Sayer:
    """A user who types each command in a new turn, as they might in a new chat."""

    manager: object
    user: object
    snapshot: Snapshot
    now: object

    async def turn(self, snapshot=None, now=None):
        return await self.manager(snapshot or self.snapshot, now or self.now, self.user)

    async def state(self, **moment):
        return (await self.turn(**moment)).ctx.team_state

    async def say(self, typed):
        """The facts of its last call. Each must work, and draw its card."""
        calls = await (await self.turn()).command(typed)
        assert [call.error for call in calls if call.error] == []
        assert all(card_html(call).strip() for call in calls)
        return calls[-1].facts

    async def refusal(self, typed):
        [call] = await (await self.turn()).command(typed)
        return call.error
