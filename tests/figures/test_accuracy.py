import pytest

from tests.figures.trial import trial_of


@pytest.mark.slow
def test_altered_answers_are_caught_and_correct_ones_left_alone():
    """The held-out set is for the benchmark alone: as a gate, every change would be tuned to it."""
    trial = trial_of("tuning")
    assert trial.marked.share <= 0.02
    assert trial.digits.share >= 0.9
    assert trial.swaps.share >= 0.9
