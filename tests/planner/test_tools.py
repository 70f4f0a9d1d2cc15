"""The planning tools on the demo season, through the real queue."""

import re
from collections import Counter

import pytest

from chat.runs.follow import finished, follow
from chat.runs.start import ask
from chat.runs.stop import request_stop
from fpldata.connections import async_redis
from fpldata.demo.people import DEMO_ENTRY_ID
from fpldata.game import Position, Status
from fpldata.names import unique_name
from tests.plugins.forecast import changed, projected, with_forecast

pytestmark = pytest.mark.usefixtures("solver")
NOW, BLANK, DOUBLE = 17, 18, 20


@pytest.fixture
async def box(demo, publish, manager, alice):
    snapshot, now = projected("demo")
    return await manager(publish(snapshot), now, alice, DEMO_ENTRY_ID)


def ranked(box, position, owned):
    """Fit players, the best for the coming gameweek first."""
    ctx = box.ctx
    players = [
        player
        for player in ctx.snapshot.players.values()
        if player.position == position
        and (player.id in ctx.owned_ids) == owned
        and player.status == Status.AVAILABLE
    ]
    return sorted(players, key=lambda player: -ctx.forecast.points(player.id, NOW))


def name(box, player):
    return unique_name(box.ctx.snapshot, player)


def cheap_swap(box, position):
    owned_clubs = {box.ctx.snapshot.players[id_].club_id for id_ in box.ctx.owned_ids}
    new = min(
        (p for p in ranked(box, position, owned=False) if p.club_id not in owned_clubs),
        key=lambda player: player.price_tenths,
    )
    return ranked(box, position, owned=True)[0], new


def traded(facts, side):
    return [move[side]["name"] for week in facts["weeks"] for move in week.get("moves", ())]


def names_in(draft):
    return [player["name"] for player in draft["players"]]


async def test_a_plan_gives_each_week_its_gain_and_its_rivals(box):
    plan = await box.facts("plan_transfers", horizon=3, free_transfers=2, bank=0.7, no_chips=True)
    first = plan["weeks"][0]
    spent = sum(m["buy"]["price"] - m["sell"]["selling_price"] for m in first["moves"])
    assert (first["free_transfers"], first["bank"]) == (2, pytest.approx(0.7 - spent))
    assert [week["gameweek"] for week in plan["weeks"]] == [17, 18, 19]
    for rival in plan["alternatives"]:
        lead = plan["gain_over_doing_nothing"] - rival["gain_over_doing_nothing"]
        assert 0 <= lead == pytest.approx(rival["behind_best"], abs=0.15)
    assert "Roll: no transfer" in [plan["this_week"], *(a["name"] for a in plan["alternatives"])]
    assert plan["near_tie"] == (plan["alternatives"][0]["behind_best"] < 0.5)


async def test_a_plan_is_steered_by_names(box):
    kept, banned = ranked(box, Position.MID, owned=True)[-2:]
    _, wanted = cheap_swap(box, Position.DEF)
    wishes = {"keep": [name(box, kept)], "ban": [name(box, banned)], "buy": [name(box, wanted)]}
    plan = await box.facts("plan_transfers", horizon=2, no_chips=True, **wishes)
    assert kept.name not in traded(plan, "sell")
    assert banned.name in traded(plan, "sell")
    assert wanted.name in traded(plan, "buy")
    assert plan["cost_of_wishes"] > 0


async def test_an_impossible_plan_names_the_wishes_that_break_it(box):
    sold = ranked(box, Position.MID, owned=True)[:2]
    ban = [name(box, player) for player in sold]
    call = await box.call(
        "plan_transfers",
        horizon=2,
        ban=ban,
        free_transfers=1,
        max_hits=0,
        no_chips=True,
    )
    clash = f"“no {sold[0].name}”, “no {sold[1].name}”, “no chips” and “no hits” together"
    assert clash in call.error


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"horizon": 9}, "less than or equal to 8"),
        ({"keep": ["Zzyzx"]}, "is not in the"),
        ({"free_transfers": 6}, "more than 5"),
        ({"buy_by_gameweek": 30}, "plans run from GW17 to GW24"),
        ({"chips": [{"chip": "tc", "gameweek": 3}]}, "out of reach"),
        ({"chips": [{"chip": c, "gameweek": 20} for c in ("TC", "bench boost")]}, "one chip"),
        ({"leave_in_bank": 90, "horizon": 1}, "“leave £90.0m in the bank”"),
    ],
)
async def test_a_bad_request_is_told_why(box, arguments, advice):
    assert advice in (await box.call("plan_transfers", **arguments)).error


async def test_a_player_assumed_out_loses_the_armband_and_his_place(box):
    captain = (await box.facts("plan_transfers", horizon=1, max_moves=0))["weeks"][0]["captain"]
    await box.facts("correct_squad", minutes=[{"name": captain, "minutes": 0}])
    plan = await box.facts("plan_transfers", horizon=1, max_moves=0)
    assert captain in plan["bench"]
    assert f"As you said, {captain} is assumed to play 0 minutes in GW17." in plan["notes"]


async def test_a_double_counts_twice_and_nobody_without_a_match_is_captain(box):
    snapshot = box.ctx.snapshot
    draft = await box.facts("draft_squad", kind="free hit", gameweek=DOUBLE)
    captain = next(player for player in draft["players"] if player.get("role") == "captain")
    matches = [
        m
        for p in snapshot.players.values()
        if name(box, p) == captain["name"]
        for m in box.ctx.forecast.projections(p.id, DOUBLE)
    ]
    assert len(matches) == 2
    assert captain["expected_points"] == round(sum(match.points for match in matches), 1)
    plan = await box.facts("plan_transfers", horizon=2, max_moves=0)
    owned = {snapshot.players[id_].name: snapshot.players[id_] for id_ in box.ctx.owned_ids}
    assert snapshot.club_fixtures_in(owned[plan["weeks"][1]["captain"]].club_id, BLANK)


async def with_news(box, player, **news):
    snapshot = changed(box.ctx.snapshot, player, **news)
    box.ctx.snapshot = with_forecast(snapshot, box.ctx.now)
    await box.ctx.reload()


async def test_a_player_who_has_left_is_flagged_and_keeping_him_is_explained(box):
    keeper = ranked(box, Position.GKP, owned=True)[0]
    await with_news(box, keeper, status=Status.GONE, chance_of_playing=0, news="On loan abroad")
    plan = await box.facts("plan_transfers", horizon=2, max_moves=0)
    assert plan["bench"][0] == keeper.name
    assert any(
        w.startswith(f"{keeper.name}: On loan abroad. Benched and kept") for w in plan["warnings"]
    )
    kept = await box.facts("plan_transfers", horizon=2, keep=[name(box, keeper)], no_chips=True)
    assert f"{keeper.name}: On loan abroad. Kept because you asked." in kept["warnings"]


async def test_a_star_with_a_knock_is_not_sold(box):
    star = max(
        (box.ctx.snapshot.players[i] for i in box.ctx.owned_ids),
        key=lambda p: box.ctx.forecast.total(p.id, range(17, 22)),
    )
    await with_news(
        box,
        star,
        status=Status.DOUBTFUL,
        chance_of_playing=50,
        news="Knock - 50% chance of playing",
        news_at=box.ctx.now,
    )
    plan = await box.facts("plan_transfers", max_hits=0, max_moves=1, no_chips=True)
    assert star.name not in traded(plan, "sell")


async def test_an_idea_with_a_hit_is_weighed_against_rolling_and_waiting(box):
    await box.facts("correct_squad", free_transfers=1)
    swaps = [cheap_swap(box, Position.MID), cheap_swap(box, Position.FWD)]
    sell, buy = ([name(box, player) for player in side] for side in zip(*swaps, strict=True))
    result = await box.facts("compare_moves", ideas=[{"sell": sell, "buy": buy}], horizon=3)
    options = {option["kind"]: option for option in result["options"]}
    assert options["yours"]["hit"] == 4
    assert (
        options["yours"]["ahead_of_rolling"]
        < options["yours, a week later"]["ahead_of_rolling"]
        < 0
    )
    assert options["yours"]["points_gained_with_no_later_moves"] < -4
    assert options["roll"]["free_transfers_next_week"] == 2
    assert result["options"][0]["behind_best"] == 0


async def test_an_idea_that_cannot_be_done_says_by_how_much(box):
    await box.facts("correct_squad", bank=0)
    cheapest = min(ranked(box, Position.MID, owned=True), key=lambda p: p.price_tenths)
    dearest = max(ranked(box, Position.MID, owned=False), key=lambda p: p.price_tenths)
    idea = {"sell": [name(box, cheapest)], "buy": [name(box, dearest)]}
    result = await box.facts("compare_moves", ideas=[idea], horizon=1)
    assert "over budget" in " ".join(result["impossible"][0]["problems"])


async def test_selling_one_player_lists_replacements_that_can_be_afforded(box):
    sold = ranked(box, Position.MID, owned=True)[0]
    result = await box.facts("compare_moves", ideas=[{"sell": [name(box, sold)]}], horizon=2)
    selling = result["selling"]
    assert len(selling["replacements"]) == 5
    yours = next(option for option in result["options"] if option["kind"] == "yours")
    first = selling["replacements"][0]
    assert (f"{sold.name} → {first['name']}", first["behind_best"]) == (
        yours["name"],
        yours["behind_best"],
    )
    for player in selling["replacements"]:
        assert player["position"] == "MID"
        assert player["bank"] == pytest.approx(selling["budget"] - player["price"])
        assert player["bank"] >= 0


async def test_a_new_team_is_fifteen_legal_players_within_the_budget(manager, alice, demo):
    unlinked = await manager(*projected("demo"), alice)
    draft = await unlinked.facts("draft_squad", kind="new", horizon=2)
    players = draft["players"]
    assert len(set(names_in(draft))) == 15
    assert Counter(p["position"] for p in players) == {"GKP": 2, "DEF": 5, "MID": 5, "FWD": 3}
    assert max(Counter(player["club"] for player in players).values()) <= 3
    assert sum(player["price"] for player in players) + draft["bank"] == pytest.approx(100)
    assert draft["bank"] >= 0


async def test_a_draft_can_be_edited(box):
    draft = await box.facts("draft_squad", kind="new", horizon=2)
    keeper = draft["players"][0]["name"]
    edit = {"draft": names_in(draft), "ban": [keeper], "include": ["a £4.5m keeper", "mid"]}
    edited = await box.facts("draft_squad", kind="new", horizon=2, **edit)
    new = {p["position"]: p for p in edited["players"] if p["name"] not in names_in(draft)}
    assert new.keys() == {"GKP", "MID"}
    assert new["GKP"]["price"] <= 4.5
    assert keeper not in names_in(edited)
    assert len(edited["changed_from_draft"]) == 2


async def test_a_wildcard_draft_spends_the_selling_value_and_prices_a_ban(box):
    draft = await box.facts("draft_squad", horizon=2)
    star = max(draft["players"], key=lambda player: player["expected_points"])["name"]
    call = await box.call("draft_squad", horizon=2, ban=[star])
    without, pitch = call.facts, call.result["card"]["pitch"]
    shown = [float(price) for price in re.findall(r"£([\d.]+)m", str(pitch))]
    assert sum(shown) + without["bank"] == pytest.approx(without["budget"])
    spent = sum(player.get("selling_price", player["price"]) for player in without["players"])
    assert spent + without["bank"] == pytest.approx(without["budget"])
    assert star not in names_in(without)
    assert without["cost_of_wishes"] > 0


async def test_a_chip_is_tried_in_each_week_of_its_window(box):
    await box.facts("correct_squad", free_transfers=1)
    held = (await box.facts("get_squad"))["chips_available"]
    timing = await box.facts("time_chip", chip=held[-1], horizon=4)
    assert [week["gameweek"] for week in timing["weeks"]] == [17, 18, 19]
    assert (
        timing["best_gameweek"] == max(timing["weeks"], key=lambda week: week["gain"])["gameweek"]
    )
    assert "It is lost unless played by GW19." in timing["notes"]


async def test_without_a_squad_a_plan_says_how_to_give_one(manager, alice, demo):
    unlinked = await manager(*projected("demo"), alice)
    assert "/team" in (await unlinked.call("plan_transfers")).error


async def test_plans_have_their_own_rate_limit(box, settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"plans": 0}
    assert (await box.call("plan_transfers")).fault == "limited"


async def test_commands_show_their_cards_with_no_model(box, answered):
    for question, tool in (("/plan_gameweek 2", "plan_transfers"), ("/wildcard 1", "draft_squad")):
        (call,) = (await answered(question)).calls
        assert (call.name, call.error) == (tool, "")


async def test_stop_cancels_the_wait_for_a_plan(box, alice, answered):
    turn = async_redis().lock(f"job:turn:user:{alice.pk}")
    await turn.acquire()  # As if another of her plans were being solved.
    run = await ask(alice, "/plan_gameweek")
    async for state in follow(run):
        if state.trace:
            break
    await request_stop(run)
    assert (await finished(run)).status == "stopped"


async def test_a_free_hit_draft_takes_wishes_without_touching_the_real_squad(box):
    banned, wanted = cheap_swap(box, Position.MID)
    wishes = {"ban": [name(box, banned)], "include": [name(box, wanted)]}
    draft = await box.facts("draft_squad", kind="freehit", gameweek=DOUBLE, **wishes)
    assert name(box, wanted) in names_in(draft)
    assert banned.name in draft["sell"]
    others = [week for week in draft["weeks"] if week["gameweek"] != DOUBLE]
    assert wanted.name not in traded({"weeks": others}, "buy")
    assert all(each["name"].startswith("Free Hit with ") for each in draft["alternatives"])


async def test_an_edit_changes_as_many_as_it_takes_to_leave_the_money(box):
    draft = await box.facts("draft_squad", kind="new", horizon=1)
    edit = {"draft": names_in(draft), "leave_in_bank": draft["bank"] + 0.1}
    edited = await box.facts("draft_squad", kind="new", horizon=1, **edit)
    assert len(edited["changed_from_draft"]) == 1
    assert edited["bank"] > draft["bank"]
