"""The rules against what real managers were really paid and charged."""

import json
from collections import Counter
from datetime import timedelta
from functools import cache

import pytest
from msgspec.structs import replace

from fpldata.api.payloads import decode
from fpldata.game import Chip
from fpldata.managers.client import ManagerClient
from fpldata.managers.squad import fetch_team
from fpldata.rules.money import selling_price
from tests.needs import shared_path
from tests.plugins.recordings import MAIN, recorded, recorded_page

IN_PLAY, SEASON_OVER = "2025-26-gw19-in-play", "2025-26-season-over"


@cache
def page(name, path, shape=None):
    body = recorded_page(name, path)
    return decode(body, shape) if shape else json.loads(body)


class Recording(ManagerClient):
    """FPL as it was a minute before a deadline."""

    def __init__(self, name, gameweek):
        self.name, (snapshot, _) = name, recorded(name)
        super().__init__(snapshot, snapshot.gameweeks[gameweek].deadline - timedelta(minutes=1))

    async def read(self, path, shape, lifetime):
        return page(self.name, path, shape)


async def manager_weeks(name):
    """Each manager's squad as we had it before a deadline, beside what FPL showed after it."""
    for history in sorted(shared_path(f"recordings/{name}/entry").glob("*/history.json.gz")):
        entry = history.parent.name
        transfers = page(name, f"entry/{entry}/transfers")[::-1]
        for row in page(name, f"entry/{entry}/history")["current"][1:]:
            team = await fetch_team(Recording(name, row["event"]), int(entry))
            picks = page(name, f"entry/{entry}/event/{row['event']}/picks")
            yield team.squad, picks, [t for t in transfers if t["event"] == row["event"]]


def prices_around(snapshot, player_id, gameweek):
    """FPL keeps a price for each match only: these are the last before and the first after."""
    priced = [
        (snapshot.fixtures[match.fixture_id].gameweek, match.price_tenths)
        for match in snapshot.matches(player_id)
    ]
    before = [price for week, price in priced if week < gameweek][-1:]
    return before + [price for week, price in priced if week >= gameweek][:1]


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        (MAIN, {"weeks": 558, "hits": 34, "free_hits": 18}),
        (IN_PLAY, {"weeks": 18, "hits": 2, "free_hits": 1}),
        (SEASON_OVER, {"weeks": 37, "hits": 3, "free_hits": 2}),
    ],
)
async def test_squad_bank_and_free_transfers_lead_to_what_fpl_showed_next(name, counts):
    checked = Counter()
    async for squad, picks, transfers in manager_weeks(name):
        week, chip = picks["entry_history"], picks["active_chip"]
        owned, bank = set(squad.purchase_tenths), squad.bank_tenths
        for move in transfers:
            owned ^= {move["element_out"], move["element_in"]}
            bank += move["element_out_cost"] - move["element_in_cost"]
        chips = {squad.gameweek: Chip(chip)} if chip else {}
        played = replace(squad, transfers_made=len(transfers), chips_played=chips)
        assert owned == {pick["element"] for pick in picks["picks"]}
        assert week["bank"] == (squad.bank_tenths if chip == Chip.FREE_HIT else bank)
        assert played.hit == week["event_transfers_cost"]
        checked.update(weeks=1, hits=bool(played.hit), free_hits=chip == Chip.FREE_HIT)
    assert checked == counts


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        # A price can also rise and fall back between two matches, which no recording shows.
        (MAIN, {("steady", 0): 599, ("moving", 0): 464, ("moving", 1): 2}),
        (IN_PLAY, {("steady", 0): 30, ("moving", 0): 24}),
    ],
)
async def test_every_sale_at_a_known_price_fetched_what_we_say(name, counts):
    snapshot, _ = recorded(name)
    tenths_out = Counter()
    async for squad, _, transfers in manager_weeks(name):
        paid = dict(squad.purchase_tenths)
        for move in transfers:
            cost, paid[move["element_in"]] = paid.pop(move["element_out"]), move["element_in_cost"]
            prices = prices_around(snapshot, move["element_out"], squad.gameweek)
            span = range(min(prices), max(prices) + 1)
            ours = [selling_price(snapshot.rules, cost, price) for price in span]
            error = min(abs(move["element_out_cost"] - tenths) for tenths in ours)
            tenths_out["steady" if len(span) == 1 else "moving", error] += 1
    assert tenths_out == counts
