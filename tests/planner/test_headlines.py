"""A plan's week in a line."""

import pytest

from accounts.team.plans import SavedWeek
from chat.tools.planning.results import headline
from fpldata.game import Chip
from tests.plugins.forecast import projected


@pytest.mark.parametrize(
    ("chip", "words"), [(None, "A new squad"), (Chip.BENCH_BOOST, "Bench Boost: a new squad")]
)
def test_a_first_squad_is_a_new_one_and_its_chip_keeps_its_name(chip, words):
    week = SavedWeek(gameweek=1, chip=chip, bought_ids=(1, 2), starter_ids=(1,), bench_ids=(2,))
    assert headline(projected("demo")[0], week) == words
