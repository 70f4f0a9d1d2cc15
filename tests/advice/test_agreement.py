"""Tools that overlap give the same figure for the same thing, on real squads."""

import pytest

from fpldata.names import player_reference

pytestmark = pytest.mark.usefixtures("solver")
MANAGERS = [1001, 1003, 1010]
ALONE = "points_gained_with_no_later_moves"


def reference(user, row):
    """Of the player in a result's row."""
    snapshot = user.ctx.snapshot
    [player] = (
        p
        for p in snapshot.players.values()
        if (p.name, snapshot.club_of(p).short_name) == (row["name"], row["club"])
    )
    return player_reference(player)


async def checked_gain(user, sell, buy):
    check = await user.facts("check_transfers", sell=sell, buy=buy)
    assert check["legal"]
    return check["cost"]["expected_gain"]


@pytest.mark.parametrize("entry_id", MANAGERS)
async def test_the_planned_move_is_worth_the_same_on_every_card(owner, entry_id):
    user = await owner(entry_id)
    await user.facts("correct_squad", minutes=[{"name": "Haaland", "minutes": 0}], free_transfers=2)
    plan = await user.facts("plan_transfers")
    card = await user.facts("get_deadline_card")
    moves = plan["weeks"][0]["moves"]
    idea = {side: [reference(user, move[side]) for move in moves] for side in ("sell", "buy")}
    options = (await user.facts("compare_moves", ideas=[idea]))["options"]
    yours, move = next(o for o in options if o["kind"] == "yours"), card["move"]

    alone = (await checked_gain(user, **idea))["total_after_hit"]
    assert plan[ALONE] == move[ALONE] == yours[ALONE] == alone
    gain = plan["gain_over_doing_nothing"]
    assert move["plan_gain_over_doing_nothing"] == yours["gain_over_doing_nothing"] == gain
    [roll] = (a for a in plan["alternatives"] if a["name"].endswith("no transfer"))
    assert roll["behind_best"] == move["gain_over_rolling"] == yours["ahead_of_rolling"]
    assert plan["weeks"][0]["expected_points"] == yours["expected_points_this_week"]

    await user.facts(
        "correct_squad", sold=idea["sell"], bought=idea["buy"], chip=plan["weeks"][0].get("chip")
    )
    lineup, captains = await user.facts("pick_lineup"), await user.facts("rank_captains")
    for role in ("captain", "vice"):
        assert (
            plan["weeks"][0][role] == card["lineup"][role]["name"] == lineup[role] == captains[role]
        )
    assert plan["bench"] == [pick["name"] for pick in lineup["bench"]]
    assert card["lineup"]["expected_points_with_subs"] == lineup["expected_points_with_subs"]


@pytest.mark.parametrize("entry_id", MANAGERS)
async def test_a_replacement_is_the_same_player_with_the_same_gain(owner, entry_id):
    user = await owner(entry_id)
    spots = (await user.facts("analyze_team"))["weak_spots"]
    for spot in spots:
        new = spot["replacement"]
        gain = await checked_gain(user, [spot["name"]], [reference(user, new)])
        assert gain["total"] == new.get("lineup_gain_points_if_made_now", new["lineup_gain_points"])

    sold = spots[0]["name"]
    ranked = (await user.facts("rank_players", replacing=sold, limit=25))["players"]
    points = {reference(user, row): row["expected_points"] for row in ranked}
    selling = (await user.facts("compare_moves", ideas=[{"sell": [sold]}]))["selling"]
    assert len(selling["replacements"]) == 5
    for row in selling["replacements"]:
        gain = await checked_gain(user, [sold], [reference(user, row)])
        assert row[ALONE] == gain["total_after_hit"]
    # The planner's own choice can be a cheap enabler, far down the ranking.
    listed = [row for row in selling["replacements"] if reference(user, row) in points]
    assert len(listed) >= 4
    for row in (spots[0]["replacement"], *listed):
        assert row["expected_points"] == points[reference(user, row)]


@pytest.mark.parametrize(
    ("chip", "tool", "field"),
    [("bboost", "pick_lineup", "bench_boost"), ("3xc", "rank_captains", "triple_captain")],
)
async def test_a_chip_adds_the_same_to_todays_squad_on_every_card(owner, chip, tool, field):
    user = await owner(1001)
    timing, adds = (
        await user.facts("time_chip", chip=chip, horizon=3),
        "adds_points_with_no_transfers",
    )
    assert [week[adds] for week in timing["weeks"][:3]] == (await user.facts(tool))[field][adds][:3]


@pytest.mark.parametrize(("entry_id", "chip"), [(1001, "freehit"), (1005, "wildcard")])
async def test_a_draft_in_the_plans_week_is_the_plan_with_the_timings_gain(owner, entry_id, chip):
    user = await owner(entry_id)
    plan, timing = await user.facts("plan_transfers"), await user.facts("time_chip", chip=chip)
    gameweek = timing["best_gameweek"]
    draft = await user.facts("draft_squad", kind=chip, gameweek=gameweek)
    [timed] = (week for week in timing["weeks"] if week["gameweek"] == gameweek)
    assert draft["gain_over_best_plan_without_chip"] == timed["gain"]
    assert draft["gain_over_doing_nothing"] == plan["gain_over_doing_nothing"]
    assert draft["chip_plan"] == plan["chip_plan"] == timing["chip_plan"]


async def test_a_pasted_squads_options_are_compared_as_its_owners_would_be(owner):
    user = await owner(1003)
    squad = await user.facts("get_squad")
    typed = ", ".join(f"{p['name']} ({p['club']})" for p in squad["players"])
    idea = {"ideas": [{"sell": ["Haaland"], "buy": ["Watkins"]}], "horizon": 2}
    for gameweek, chip in enumerate(squad["chips_available"], 29):
        await user.facts("correct_squad", chip=chip, chip_gameweek=gameweek)
    own, pasted = [
        await user.facts("compare_moves", **idea, **more) for more in ({}, {"typed": typed})
    ]
    assert "The squad is as typed, not from FPL." in pasted["notes"]
    assert "chip_plan" not in pasted
    gains = [o[ALONE] for each in (own, pasted) for o in each["options"] if o["kind"] == "yours"]
    assert gains[0] == gains[1]
