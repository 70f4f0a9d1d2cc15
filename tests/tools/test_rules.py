import pytest

from tests.plugins.recordings import recorded


@pytest.mark.parametrize(
    ("topic", "words"),
    [
        ("defcon", "2 points for defenders, midfielders and forwards. Once a match, a defender"),
        ("goals", "10 points for goalkeepers, 6 points for defenders, 5 points for midfielders"),
        ("clean_sheets", "4 points for goalkeepers and defenders, 1 point for midfielders."),
        ("assists", "An assist: 3 points."),
        ("transfers", "you can bank 5"),
        ("squad", "15 players for £100m"),
        ("chips", "Bench Boost GW1-19 and GW20-38"),
    ],
)
async def test_the_rules_come_from_the_games_settings(toolbox, topic, words):
    call = await toolbox(*recorded()).call("get_rules", topic=topic)
    assert words in call.facts["answer"]
