"""The squad, money and chips for the next deadline, and the check of transfers against them."""

import pytest
from msgspec.structs import replace

from fpldata.demo.calendar import BEFORE_DEADLINE, PRE_SEASON, SEASON_OVER
from fpldata.demo.people import (
    DEMO_ENTRY_ID,
    FOUR_FROM_A_CLUB_ID,
    FREE_HIT_ID,
    HTML_NAME_ID,
    LATE_JOINER_ID,
)
from fpldata.snapshot import Snapshot
from tests.plugins.forecast import projected
from tests.team.conftest import ENTRY, owned

ALL_CHIPS = ["wildcard", "freehit", "bboost", "3xc"]


def priced(tenths, season_change=0):
    return {"price_tenths": tenths, "season_price_change_tenths": season_change}


def moves(career, *places):
    return {
        "sell": [career.players[place].name for place in places],
        "buy": [career.target(place, 19 + n % 2).name for n, place in enumerate(places)],
    }


async def test_the_second_gameweek_has_one_free_transfer_so_three_cost_eight(before, career):
    check = await (await before(2)).facts("check_transfers", **moves(career, 1, 5, 9))
    assert (check["free_transfers"], check["cost"]["hit"]) == (1, 8)


async def test_a_hit_leaves_one_free_transfer_for_the_next_week(before, career):
    check = await (await before(2)).facts("check_transfers", **moves(career, 1, 5))
    assert (check["cost"]["hit"], check["cost"]["free_transfers_next_gameweek"]) == (4, 1)


@pytest.mark.parametrize("cap", [5, 2])
async def test_free_transfers_bank_up_to_the_games_own_cap(before, career, cap):
    rules = replace(career.snapshot.rules, max_free_transfers=cap)
    career.snapshot = Snapshot(replace(career.snapshot.season, rules=rules))
    assert (await (await before(8)).facts("get_squad"))["free_transfers"] == cap


@pytest.mark.parametrize("chip", ["wildcard", "freehit"])
async def test_a_chip_keeps_the_banked_transfers_and_adds_none(before, career, chip):
    career.chips[4] = chip
    career.swap(4, career.players[1], career.target(1))
    check = await (await before(4)).facts("check_transfers", **moves(career, 1, 2, 5, 6), chip=chip)
    assert (check["cost"]["hit"], check["cost"]["free_transfers_next_gameweek"]) == (0, 3)
    assert (await (await before(5)).facts("get_squad"))["free_transfers"] == 3


async def test_a_fall_is_borne_in_full_and_the_check_says_by_how_much_it_fails(before, career):
    out, new = career.players[5], career.target(5)
    turn = await before(5, **{out.name: priced(58, -2), new.name: priced(60)})
    check = await turn.facts("check_transfers", sell=[out.name], buy=[new.name])
    assert (check["legal"], check["problems"]) == (False, ["£0.2m over budget."])
    assert check["cost"]["short_by"] == 0.2


async def test_half_of_a_rise_is_kept_rounded_down(before, career):
    new = career.target(5)
    career.swap(3, career.players[5], new, paid=75)
    player = owned(await (await before(5, **{new.name: priced(78)})).facts("get_squad"))[new.name]
    assert (player["purchase_price"], player["price"], player["selling_price"]) == (7.5, 7.8, 7.6)


async def test_a_wildcard_does_not_buy_back_a_player_who_is_kept(before, career):
    kept, out, new = career.players[6], career.players[5], career.target(5)
    turn = await before(
        5, **{kept.name: priced(100, 10), out.name: priced(60), new.name: priced(60)}
    )
    sides = {"sell": [kept.name, out.name], "buy": [kept.name, new.name]}
    check = await turn.facts("check_transfers", **sides, chip="wildcard")
    assert (check["legal"], check["cost"]["bank_after"]) == (True, 0)


async def test_a_free_hit_buys_at_market_price_and_sells_at_selling_price(before, career):
    out, new = career.players[5], career.target(5)
    turn = await before(5, **{out.name: priced(100, 10), new.name: priced(90, 10)})
    check = await turn.facts("check_transfers", sell=[out.name], buy=[new.name], chip="freehit")
    assert check["cost"]["bank_after"] == 0.5


async def test_an_original_pick_has_a_purchase_price_without_any_match(before, career):
    career.snapshot = Snapshot(replace(career.snapshot.season, matches=()))
    name = career.players[5].name
    squad = await (await before(5, **{name: priced(64, 4)})).facts("get_squad")
    assert (owned(squad)[name]["purchase_price"], owned(squad)[name]["selling_price"]) == (6, 6.2)


async def test_after_a_free_hit_the_old_squad_bank_and_prices_are_back(before, career):
    first, bought, hired = career.players[5], career.target(5), career.target(5, 20)
    career.bank_tenths, career.chips = 7, {10: "freehit"}
    career.swap(3, first, bought, paid=50)
    career.swap(10, bought, hired, paid=40, received=55)
    career.swap(10, hired, bought, paid=60)
    career.swap(10, career.players[6], hired)
    squad = await (await before(11)).facts("get_squad")
    assert hired.name not in owned(squad)
    assert (owned(squad)[bought.name]["purchase_price"], squad["bank"]) == (5, 0.7)
    assert "Free Hit squad gone" in squad["basis"]


async def test_a_late_joiner_is_counted_from_their_own_first_week(before, career):
    career.first_gameweek = 5
    player = career.players[9]
    [*_, match] = career.snapshot.matches(player.id)[:5]
    squad = await (await before(8)).facts("get_squad")
    assert squad["free_transfers"] == 3
    assert owned(squad)[player.name]["purchase_price"] == match.price_tenths / 10
    assert "first gameweek" in squad["assumed"][0]


async def test_four_from_a_club_loads_and_any_transfer_must_mend_it(before, career):
    career.bank_tenths = 100
    joined = {career.players[place].name: {"club_id": 4} for place in (1, 2, 3)}
    turn = await before(5, **joined)
    [warning] = (await turn.facts("get_squad"))["warnings"]
    assert "1 too many" in warning
    assert all(name in warning for name in joined)
    assert not (await turn.facts("check_transfers", **moves(career, 5)))["legal"]
    assert (await turn.facts("check_transfers", **moves(career, 1)))["legal"]


async def test_a_fourth_from_a_club_is_told_who_could_make_way(before, career):
    career.bank_tenths = 100
    turn = await before(5, **{career.players[place].name: {"club_id": 19} for place in (1, 2, 5)})
    check = await turn.facts("check_transfers", buy=[career.target(5).name])
    allowed = [sale["name"] for sale in check["if_selling"] if "problems" not in sale]
    assert (check["legal"], allowed) == (False, [career.players[5].name])


async def test_the_second_half_has_a_new_set_of_chips(before, career):
    career.chips = dict(zip((3, 6, 9, 12), ALL_CHIPS, strict=True))
    squad = await (await before(19)).facts("get_squad")
    assert squad["chips_available"] == []
    assert "new for GW20-38" in squad["chip_notes"][0]
    assert (await (await before(20)).facts("get_squad"))["chips_available"] == ALL_CHIPS


async def test_a_free_hit_cannot_follow_one_across_the_halves(before, career):
    career.chips[19] = "freehit"
    turn = await before(20)
    refusal = "The Free Hit cannot be played in two gameweeks running."
    assert refusal in (await turn.facts("get_squad"))["chip_notes"]
    assert (await turn.call("check_transfers", **moves(career, 1), chip="freehit")).error == refusal


async def test_a_swap_across_positions_or_of_a_stranger_is_refused_with_the_reason(before, career):
    career.bank_tenths = 100
    turn, new = await before(5), career.target(5).name
    across = await turn.facts("check_transfers", sell=[career.players[1].name], buy=[new])
    assert across["problems"] == [
        "DEF: 1 too few. A squad has 5.",
        "MID: 1 too many. A squad has 5.",
    ]
    stranger = career.target(5, 20).name
    unowned = await turn.facts("check_transfers", sell=[stranger], buy=[new])
    assert unowned["problems"] == [f"{stranger} is not in the squad."]


async def test_the_squad_says_which_deadline_it_is_from(before):
    turn = await before(5)
    assert (await turn.facts("get_squad"))["basis"].startswith("As at the GW4 deadline")
    assert await turn.facts("get_squad", entry=ENTRY) == await turn.facts("get_squad")


async def test_with_no_team_it_says_how_to_link_or_type_one(demo, toolbox):
    error = (await toolbox(demo, BEFORE_DEADLINE).call("get_squad")).error
    assert "/team 1234567" in error
    assert "paste the squad" in error


@pytest.mark.parametrize("entry", [LATE_JOINER_ID, FOUR_FROM_A_CLUB_ID, FREE_HIT_ID, HTML_NAME_ID])
async def test_any_managers_squad_draws_with_their_name_as_text(demo, toolbox, entry):
    tools = toolbox(*projected("demo"))
    assert len((await tools.facts("get_squad", entry=entry))["players"]) == 15
    assert "<img" not in await tools.card("get_squad", entry=entry)


async def test_before_the_season_a_linked_team_is_asked_for_in_words(demo_at, manager, alice):
    turn = await manager(demo_at(PRE_SEASON), PRE_SEASON, alice, DEMO_ENTRY_ID)
    assert "until the GW1 deadline" in (await turn.call("get_squad")).error


async def test_after_the_season_there_is_a_squad_but_no_transfer(demo_at, manager, alice):
    turn = await manager(demo_at(SEASON_OVER), SEASON_OVER, alice, DEMO_ENTRY_ID)
    squad = await turn.facts("get_squad")
    assert (len(squad["players"]), squad["chips_available"]) == (15, [])
    assert "last deadline" in (await turn.call("check_transfers", buy=["Okonedo"])).error
