import pytest

from chat.tools.resolve import resolve_player, resolve_purchases
from tests.plugins.recordings import recorded


@pytest.mark.parametrize(
    ("sell", "buy", "first_names"),
    [
        (["Bowen"], ["Wilson"], ["Callum"]),
        (["Gross"], ["Wilson"], ["Harry"]),
        (["Bowen", "Gross"], ["Wilson", "Cherki"], ["Callum", "Rayan"]),
        (["Bowen", "Gross"], ["Wilson", "Welbeck"], ["Harry", "Danny"]),
        ([], ["Wilson"], ["Harry"]),
    ],
)
def test_a_purchase_is_the_namesake_who_fills_the_place_left(toolbox, sell, buy, first_names):
    ctx = toolbox(*recorded()).ctx
    sold = [resolve_player(ctx, name) for name in sell]
    assert [player.first_name for player in resolve_purchases(ctx, buy, sold)] == first_names
