from tests.plugins.forecast import projected


async def test_a_preseason_ranking_says_who_is_expected_to_play(toolbox):
    call = await toolbox(*projected("2026-27-preseason-august")).call("rank_players")
    assert all(45 < row["expected_minutes"] <= 90 for row in call.facts["players"])
    assert "xMins" in call.result["card"]["columns"][:3]


async def test_expected_minutes_are_for_a_match_even_in_a_double(toolbox):
    call = await toolbox(*projected()).call(
        "rank_players", sort="expected_minutes", next_gameweeks=1
    )
    assert 80 < call.facts["players"][0]["expected_minutes"] <= 90
