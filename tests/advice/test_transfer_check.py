"""What a user may state for one check, and what a team that has had no deadline is told."""

import pytest

from fpldata.advice.squads import template_squad
from fpldata.demo.calendar import PRE_SEASON
from fpldata.demo.people import DEMO_ENTRY_ID
from fpldata.names import unique_name

SWAP = {"sell": ["Bowen"], "buy": ["Watkins"]}


async def test_stated_prices_bank_and_free_transfers_are_used_and_not_saved(owner):
    user = await owner(1001)
    plain = await user.facts("check_transfers", **SWAP)
    prices = [{"name": "bowen", "price": 7.1}, {"name": "watkins", "price": 8.4}]
    check = await user.facts("check_transfers", **SWAP, prices=prices, bank=0, free_transfers=0)
    assert (check["sell"][0]["selling_price"], check["buy"][0]["price"]) == (7.1, 8.4)
    assert (check["bank"], check["problems"]) == (0, ["£1.3m over budget."])
    assert check["cost"]["hit"] == 4
    assert await user.facts("check_transfers", **SWAP) == plain


async def test_a_price_for_someone_who_is_not_involved_is_refused(owner):
    prices = [{"name": "Pickford", "price": 5}]
    call = await (await owner(1001)).call("check_transfers", **SWAP, prices=prices)
    assert call.error == "A price is given for Pickford, who is neither owned nor bought."


@pytest.mark.parametrize("entry_id", [DEMO_ENTRY_ID, None])
async def test_before_the_first_deadline_transfers_are_unlimited(demo_at, manager, alice, entry_id):
    snapshot = demo_at(PRE_SEASON)
    user = await manager(snapshot, PRE_SEASON, alice, entry_id)
    names = [unique_name(snapshot, player) for player in template_squad(snapshot)]
    await user.facts("correct_squad", squad=", ".join(names))
    assert (await user.facts("check_transfers", sell=names[:1]))["unlimited_transfers"]
    card = await user.card("check_transfers", sell=names[:1])
    assert "unlimited transfers" in card
    assert "0 free" not in card
