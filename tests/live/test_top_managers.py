import pytest

from chat.tools.registry import ToolError
from fpldata.demo.calendar import BEFORE_DEADLINE, IN_PLAY, PRE_SEASON, after_deadline
from fpldata.top_managers import load_tier
from tests.live.edits import by_name
from tests.plugins.forecast import with_forecast
from tests.plugins.tools import card_html
from tests.plugins.top_managers import publish_demo_sample

pytestmark = pytest.mark.slow


async def test_a_tiers_figures_add_up_to_whole_teams(demo):
    publish_demo_sample(BEFORE_DEADLINE)

    tier = await load_tier(demo, BEFORE_DEADLINE, 100_000)

    chips = tier.chips.means
    assert (tier.gameweek, tier.managers) == (16, 672)
    assert sum(tier.owned.means.values()) == pytest.approx(15)
    assert sum(tier.captained.means.values()) == pytest.approx(1)
    assert sum(tier.effective.means.values()) == pytest.approx(
        12 + chips["3xc"] + 4 * chips["bboost"]
    )
    assert sum(tier.bought.means.values()) == pytest.approx(sum(tier.sold.means.values()))
    assert await load_tier(demo, after_deadline(18, 1)) is None


async def test_during_matches_it_gives_the_average_and_what_holds_the_rank(saturday):
    publish_demo_sample(IN_PLAY)

    call, own = await saturday.call("get_top_managers"), await saturday.facts("get_points")

    score, picked = call.facts["score"], by_name(own["players"])
    assert score["your_points"] == own["points_after_hit"]
    assert score["your_rank_at_deadline"] == own["official_rank"]["last_gameweek_rank"]
    assert abs(score["points_to_hold_rank"] - score["average_points"]) < 10
    for row in call.facts["threats"]:
        assert row["effective_ownership_pct"] > 100 * row["your_multiplier"]
    for row in call.facts["differentials"]:
        assert row["your_multiplier"] == picked[row["name"]]["multiplier"] > 0
    assert call.result["card"]["live"]
    assert "raises its average" not in call.facts["note"]
    assert "To hold" in card_html(call)


async def test_between_gameweeks_threats_are_for_the_next_and_heed_corrections(
    demo, manager, alice
):
    publish_demo_sample(BEFORE_DEADLINE)
    box = await manager(with_forecast(demo, BEFORE_DEADLINE), BEFORE_DEADLINE, alice, 101)
    squad = [demo.players[id_].name for id_ in box.ctx.owned_ids]

    facts = await box.facts("get_top_managers", players=["Winter"])
    await box.facts("correct_squad", minutes=[{"name": facts["threats"][0]["name"], "minutes": 0}])
    after = await box.facts("get_top_managers")

    assert not by_name(facts["threats"]).keys() & squad
    assert by_name(facts["differentials"]).keys() <= set(squad)
    assert facts["threats"][0]["name"] not in by_name(after["threats"])
    assert facts["template_players_you_own"] == len({*facts["template"]} & {*squad})
    assert [row["name"] for row in facts["named"]] == ["Winter"]
    assert "points_to_hold_rank" not in facts["score"]
    assert "raises its average" in facts["note"]


async def test_just_after_a_deadline_the_last_sample_stands_in_and_says_so(saturday):
    publish_demo_sample(BEFORE_DEADLINE)

    facts = await saturday.facts("get_top_managers")

    assert facts["gameweek"] == 16
    assert "GW17's sample is not ready" in facts["note"]


async def test_without_a_sample_it_says_why(demo_at, toolbox, settings):
    async def reason(now):
        return (await toolbox(demo_at(now), now).call("get_top_managers")).error

    assert "until the first gameweek" in await reason(PRE_SEASON)
    assert "still being read" in await reason(BEFORE_DEADLINE)
    publish_demo_sample(BEFORE_DEADLINE)
    assert not await reason(BEFORE_DEADLINE)
    settings.SAMPLE_TOP_MANAGERS = False
    assert "does not sample" in await reason(BEFORE_DEADLINE)


@pytest.mark.parametrize(
    ("typed", "arguments"),
    [
        ("", {}),
        ("1K", {"tier": 1000}),
        ("top10k template", {"tier": 10_000}),
        ("in the top 100,000", {"tier": 100_000}),
        ("top hundred thousand", {"tier": 100_000}),
        ("ten thousand", {"tier": 10_000}),
        ("1m", {"tier": 1_000_000}),
        ("the top million", {"tier": 1_000_000}),
        ("havardsen eo 1000", {"tier": 1000, "players": ["havardsen"]}),
    ],
)
async def test_a_tier_is_read_as_people_type_it(demo, toolbox, typed, arguments):
    [call] = await toolbox(demo, BEFORE_DEADLINE).command(f"/top managers {typed}")

    assert (call.name, call.arguments) == ("get_top_managers", arguments)


async def test_a_tier_that_is_not_sampled_is_refused(demo, toolbox):
    with pytest.raises(ToolError, match="The tiers are the top 1,000"):
        await toolbox(demo, BEFORE_DEADLINE).command("/top managers 50k")


@pytest.mark.parametrize(
    ("typed", "tool"),
    [
        ("10k captains", "get_top_managers"),
        ("1,000", "get_top_managers"),
        ("1m", "get_top_managers"),
        ("10 mids under 7m", "rank_players"),
    ],
)
async def test_top_with_a_tier_is_about_managers_and_not_players(demo, toolbox, typed, tool):
    [call] = await toolbox(demo, BEFORE_DEADLINE).command(f"/top {typed}")

    assert call.name == tool


@pytest.mark.usefixtures("solver")
async def test_the_cards_of_advice_show_the_same_figures(demo, publish, manager, alice):
    snapshot = publish(with_forecast(demo, BEFORE_DEADLINE))
    box = await manager(snapshot, BEFORE_DEADLINE, alice, 101)
    assert "top_managers" not in await box.facts("rank_captains")
    publish_demo_sample(BEFORE_DEADLINE)

    captains, analysis = (
        await box.call("rank_captains"),
        await box.call("analyze_team", gameweeks=1),
    )
    draft = await box.call("draft_squad", horizon=1)

    first = captains.facts["top_managers"]["players"][0]
    tier = await box.facts("get_top_managers", players=[captains.facts["captain"]])
    assert first.items() <= ({"captain_pct": 0} | tier["named"][0]).items()
    for kind in ("threats", "differentials"):
        listed = [{"name": row["name"], "owned_pct": row["owned_pct"]} for row in tier[kind]]
        assert analysis.facts["top_managers"][kind] == listed[:3]
    drafted, against = by_name(draft.facts["players"]).keys(), draft.facts["top_managers"]
    assert by_name(against["differentials"]).keys() <= drafted
    assert not by_name(against["threats"]).keys() & drafted
    assert all("top 10,000" in card_html(call) for call in (captains, analysis, draft))
