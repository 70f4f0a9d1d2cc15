"""How many typed commands are read as they were meant.

python -m benchmarks.phrasings [FILE] [--misses]
"""

import argparse
from collections import Counter
from pathlib import Path

import benchmarks.setup  # noqa: F401

# isort: split
from benchmarks.product import print_table
from tests.commands.scoring import score_file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default="tests/commands/phrasings.toml")
    parser.add_argument("--misses", action="store_true", help="list those not read rightly")
    options = parser.parse_args()
    scores = score_file(options.file)
    for score in scores:
        if options.misses and score.verdict != "right":
            print(score.verdict, repr(score.typed), score.detail, sep=": ")
    counts = Counter(score.verdict for score in scores)
    header = "Phrasings", "Right (target 90%)", "Refused, though clear", "Misread (target 0)"
    print_table(header, [(len(scores), counts["right"], counts["refused"], counts["misread"])])


if __name__ == "__main__":
    main()
