from itertools import combinations

import pytest
from msgspec.structs import replace

from fpldata.advice.squads import template_squad
from fpldata.advice.transfers import TransferAdvisor
from fpldata.demo.people import FOUR_FROM_A_CLUB_ID
from fpldata.rules.squads import club_violations, squad_violations
from fpldata.rules.transfers import apply_transfers
from tests.advice.test_lineups_and_captains import ELEVEN
from tests.plugins.forecast import projected


def after(snapshot, squad, upgrade):
    moved = apply_transfers(
        snapshot.rules, snapshot.players, squad, [upgrade.sold_id], [upgrade.bought_id]
    )
    return moved, [snapshot.players[i] for i in moved.purchase_tenths]


def test_the_template_is_a_legal_squad_of_the_most_owned():
    snapshot, _ = projected()
    squad = template_squad(snapshot)
    assert squad_violations(snapshot.rules, squad) == []
    assert squad[:5] == sorted(snapshot.players.values(), key=lambda p: -p.ownership_percent)[:5]


async def test_a_team_is_rated_against_a_stated_benchmark(owner):
    facts = await (await owner(1003)).facts("analyze_team")
    assert "15 most-owned" in facts["benchmark"]
    for total, parts in {
        "expected_points": "best_eleven_by",
        "template_points": "template_by",
    }.items():
        assert facts[total] == pytest.approx(sum(facts[f"{parts}_gameweek"]), abs=0.31)
        assert facts[total] == pytest.approx(sum(part[total] for part in facts["parts"]), abs=0.31)
    assert len(facts["weak_spots"]) == 3
    assert facts["move"].startswith(f"The best single move: {facts['weak_spots'][0]['name']} to ")
    assert "Only 2 have a match in GW34. These figures assume no Free Hit." in facts["warnings"]


async def test_a_doubler_is_sold_after_his_double(owner):
    assert "if made in GW34" in (await (await owner(1003)).facts("analyze_team"))["move"]


async def test_every_suggested_move_is_legal_at_selling_prices(owner):
    for entry_id in range(1001, 1019):
        ctx = (await owner(entry_id)).ctx
        squad = ctx.team_state.own.squad
        upgrades = list(TransferAdvisor(ctx.forecast, squad, 3).find_upgrades())
        assert upgrades
        for upgrade in upgrades:
            moved, players = after(ctx.snapshot, squad, upgrade)
            assert moved.bank_tenths >= 0
            assert squad_violations(ctx.snapshot.rules, players) == []


async def test_with_four_from_a_club_it_warns_and_any_move_ends_at_three(demo, manager, alice):
    user = await manager(*projected("demo"), alice, FOUR_FROM_A_CLUB_ID)
    assert "with the next transfer" in (await user.facts("analyze_team"))["warnings"][0]
    squad = replace(user.ctx.team_state.own.squad, bank_tenths=100)
    upgrades = list(TransferAdvisor(user.ctx.forecast, squad, 3).find_upgrades())
    assert upgrades
    for upgrade in upgrades:
        assert club_violations(demo.rules, after(demo, squad, upgrade)[1]) == []


async def test_with_no_free_transfer_the_move_is_net_of_the_hit(owner):
    user = await owner(1003)
    await user.facts("correct_squad", minutes=[{"name": "haaland", "minutes": 0}])
    free = await user.facts("analyze_team", gameweeks=1)
    await user.command("/did 0 ft")
    costly = await user.facts("analyze_team", gameweeks=1)
    assert free["move"].endswith("with a free transfer.")
    assert costly["move"] == "No single transfer is worth a hit."


async def test_a_typed_eleven_cannot_spend_the_price_of_its_bench(visitor):
    facts = await visitor.facts("analyze_team", typed=ELEVEN)
    for spot in facts["weak_spots"]:
        [sold] = (await visitor.facts("get_players", names=[spot["name"]]))["players"]
        assert spot["replacement"]["price"] <= sold["price"]
    assert facts["weak_spots"]


async def test_rating_with_no_team_asks_for_one(visitor):
    assert "No team is linked" in (await visitor.call("analyze_team")).error


async def test_differentials_are_the_best_of_those_who_fit_and_are_not_owned(owner):
    user = await owner(1003)
    facts = await user.facts("find_differentials", max_owned_pct=5, position="mids", max_price=6)
    totals = [
        round(user.ctx.forecast.total(p.id, range(33, 38)), 1)
        for p in user.ctx.snapshot.players.values()
        if p.ownership_percent <= 5 and p.position == "MID" and p.price_tenths <= 60
        if p.id not in user.ctx.owned_ids
    ]
    assert [p["expected_points"] for p in facts["players"]] == sorted(totals, reverse=True)[:6]
    assert "among all managers" in facts["ownership"]
    assert "Nobody fits" in (await user.facts("find_differentials", max_price=3))["note"]


async def test_the_rotating_pair_is_the_best_of_all_pairs(visitor):
    forecast = visitor.ctx.forecast
    keepers = [p for p in forecast.snapshot.players.values() if p.position == "GKP"]
    most = max(
        sum(max(forecast.points(p.id, week) for p in pair) for week in forecast.gameweeks)
        for pair in combinations((p for p in keepers if p.price_tenths <= 45), 2)
    )
    best = (await visitor.facts("find_rotation", max_price=4.5))["pairs"][0]
    assert best["expected_points"] == round(most, 1)
    assert len(set(best["start"])) == 2


async def test_a_partner_is_found_in_a_players_own_position(visitor):
    facts = await visitor.facts("find_rotation", partner="struijk", max_price=4.5)
    assert facts["position"] == "DEF"
    assert all(pair["name"].startswith("Struijk + ") for pair in facts["pairs"])
    assert "Too few" in (await visitor.call("find_rotation", max_price=2)).error
