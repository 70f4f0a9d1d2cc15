import json

import pytest

from fpldata.connections import db_sync_to_async
from fpldata.demo.calendar import BEFORE_DEADLINE, IN_PLAY, PRE_SEASON, after_deadline
from fpldata.demo.people import LATE_JOINER_ID
from fpldata.forecast.tracking import store_forecast
from tests.live.edits import by_name
from tests.plugins.forecast import projected
from tests.plugins.recordings import MAIN, recorded_page
from tests.plugins.tools import card_html

pytestmark = pytest.mark.usefixtures("transactional_db")


def page(path):
    return json.loads(recorded_page(MAIN, path))


@pytest.mark.parametrize("entry", [1001, 1007])
async def test_a_real_season_adds_up_from_fpls_own_pages(recording, entry):
    facts = await recording(MAIN).facts("review_season", entry=entry)

    history, areas = page(f"entry/{entry}/history")["current"], by_name(facts["areas"])
    captains, chips = 0, {}
    for event in page("bootstrap-static")["events"][:32]:
        picks = page(f"entry/{entry}/event/{event['id']}/picks")
        live = page(f"event/{event['id']}/live")["elements"]
        points = {row["id"]: row["stats"]["total_points"] for row in live}
        armband = sum(points[p["element"]] for p in picks["picks"] if p["multiplier"] > 1)
        captains += armband - points[event["most_captained"]]
        if picks["active_chip"] == "3xc":
            chips[event["id"]] = armband
    assert facts["points"] == history[-1]["total_points"]
    assert areas["Captains"]["points"] == captains
    assert areas["Hits"]["points"] == -sum(week["event_transfers_cost"] for week in history)
    assert 0 < -areas["Bench"]["points"] < sum(week["points_on_bench"] for week in history) + 20
    assert {c["gameweek"]: c["points"] for c in facts["chips"] if c["chip"] == "3xc"} == chips != {}
    assert "luck" not in facts
    assert "luck cannot be told" in facts["note"]


async def test_transfers_and_hits_are_the_sum_of_the_gameweeks_reviews(friday):
    [call] = await friday.command("/season")

    weeks = [await friday.facts("review_gameweek", gameweek=n) for n in range(1, 17)]
    payoffs = [week["transfers"] for week in weeks if "transfers" in week]
    areas = by_name(call.facts["areas"])
    net = areas["Transfers"]["points"] + areas["Hits"]["points"]
    assert net == sum(each["net_points"] for each in payoffs)
    assert call.facts["hits_that_paid"] == sum(p["net_points"] > 0 for p in payoffs if p["hit"])


@pytest.mark.parametrize("entry", [101, 108, 109, 110])
async def test_luck_is_told_apart_in_the_weeks_that_have_a_forecast(linked, entry):
    await db_sync_to_async(store_forecast)(*projected("demo"))
    box = await linked(after_deadline(17, 120), entry)

    call, week = await box.call("review_season"), await box.facts("review_gameweek")

    luck = call.facts["luck"]
    decisions, captain = by_name(luck["decisions"]), week["decisions"][0]
    assert (luck["gameweeks_with_forecast"], luck["luck_points"]) == (1, week["luck_points"])
    assert decisions["Captains"]["expected_gain_points"] == captain["expected_gain_points"]
    assert decisions["Captains"]["actual_gain_points"] == captain["actual_gain_points"]
    assert ("Chips" in decisions) is (entry != 101)
    assert "Luck and decisions" in card_html(call)


@pytest.mark.parametrize(
    ("moment", "entry", "period"),
    [(IN_PLAY, 101, "GW1-16"), (BEFORE_DEADLINE, LATE_JOINER_ID, "GW5-16")],
)
async def test_only_the_teams_finished_gameweeks_count(linked, moment, entry, period):
    facts = await (await linked(moment, entry)).facts("review_season")

    assert facts["period"].replace("–", "-") == period


async def test_before_the_season_there_is_nothing_to_review(linked):
    assert "yet to finish" in (await (await linked(PRE_SEASON)).call("review_season")).error
