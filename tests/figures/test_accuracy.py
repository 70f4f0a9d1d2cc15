import pytest

from benchmarks.figures.trial import SETS, trial_of


@pytest.mark.parametrize("name", SETS)
def test_altered_answers_are_caught_and_correct_ones_left_alone(name):
    trial = trial_of(name)
    assert trial.marked.share <= 0.02
    assert trial.digits.share >= 0.9
    assert trial.swaps.share >= 0.9
