"""How often a typed name finds the right player, beside plain fuzzy matching.

python -m benchmarks.names [--seed N] [--misses]
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator

from rapidfuzz import fuzz, process

import benchmarks.setup  # noqa: F401
from benchmarks.typed_names import Typed, nicknames, strangers, variations
from fpldata.names import find_player, fold
from fpldata.snapshot import Snapshot
from tests.plugins.recordings import MAIN, recorded

NICKNAMES_DATE_FROM = "2026-27-gw1-day1-done"
SEASONS = ("2025-26-gw19-in-play", MAIN, "2026-27-preseason-july", NICKNAMES_DATE_FROM)


def ours(snapshot: Snapshot, typed: Typed) -> str:
    match = find_player(snapshot, typed.text).match
    return verdict(match and match.code, typed)


def folded_names(snapshot: Snapshot) -> dict[tuple[int, str], str]:
    players = sorted(snapshot.players.values(), key=lambda player: -player.ownership_percent)
    return {(p.code, n): fold(n) for p in players for n in (p.name, p.first_name + p.second_name)}


def baseline(snapshot: Snapshot, typed: Typed) -> str:
    choices = snapshot.derived(folded_names)
    best = process.extractOne(fold(typed.text), choices, scorer=fuzz.ratio, score_cutoff=80)
    return verdict(best and best[2][0], typed)


def verdict(code: int | None, typed: Typed) -> str:
    return "right" if code == typed.code else "wrong" if code else "unsure"


def cases(seed: int) -> Iterator[tuple[Snapshot, Typed]]:
    snapshots = [recorded(name)[0] for name in SEASONS]
    yield from ((snapshots[-1], typed) for typed in nicknames())
    for snapshot, other in zip(snapshots, reversed(snapshots), strict=True):
        yield from ((snapshot, typed) for typed in variations(snapshot, seed))
        yield from ((snapshot, typed) for typed in strangers(snapshot, other))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for snapshot, typed in cases(options.seed):
        outcome = ours(snapshot, typed)
        for kind in (typed.kind, "all"):
            tallies[kind].update(["names", outcome, f"baseline {baseline(snapshot, typed)}"])
        if options.misses and outcome != "right":
            found = find_player(snapshot, typed.text)
            print(outcome, typed.kind, repr(typed.text), found.match and found.match.name, sep=": ")
    print("| Typed as | Names | Right (target 97%) | Wrong player (target 0) | Fuzzy match: right | wrong |")
    print("|---|--:|--:|--:|--:|--:|")
    for kind, n in sorted(tallies.items(), key=lambda item: item[0] == "all"):
        fuzzy = f"{n['baseline right'] / n['names']:.1%} | {n['baseline wrong']}"
        print(f"| {kind} | {n['names']} | {n['right'] / n['names']:.1%} | {n['wrong']} | {fuzzy} |")


if __name__ == "__main__":
    main()
