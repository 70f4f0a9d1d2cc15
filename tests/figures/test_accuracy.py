import pytest

from tests.figures.trial import trial_of


@pytest.mark.slow
def test_altered_answers_are_caught_and_correct_ones_left_alone():
    trial = trial_of("held_out")
    assert trial.marked.share <= 0.02
    assert trial.digits.share >= 0.9
    assert trial.swaps.share >= 0.9
