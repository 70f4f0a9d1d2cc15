"""How often the figure checker marks a true figure, and how often it catches a false one."""

import argparse

import benchmarks.setup  # noqa: F401
from benchmarks.product import print_table
from tests.figures.trial import SETS, trial_of

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--mistakes", choices=SETS, help="list the checker's mistakes on this set")
options = parser.parse_args()
trials = {name: trial_of(name) for name in SETS}
print_table(
    ["Answers", "True figures marked", "Changed digits caught", "Swapped players caught"],
    [
        ["Target", "at most 2%", "at least 90%", "at least 90%"],
        *([name, trial.marked, trial.digits, trial.swaps] for name, trial in trials.items()),
    ],
)
for kind, tally in vars(trials[options.mistakes]).items() if options.mistakes else ():
    print("", kind, *tally.examples, sep="\n")
