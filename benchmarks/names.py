"""How often a typed name finds the right player, beside plain fuzzy matching.

python -m benchmarks.names [--seed N] [--misses]
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator

from rapidfuzz import fuzz, process

import benchmarks.setup  # noqa: F401
from fpldata.names import find_player, fold
from fpldata.snapshot import Snapshot
from tests.names.typed_names import NICKNAMES_DATE_FROM, Typed, nicknames, strangers, variations
from tests.plugins.recordings import MAIN, recorded

SEASONS = ("2025-26-gw19-in-play", MAIN, "2026-27-preseason-july", NICKNAMES_DATE_FROM)
PAST_SEASONS = ("2022-23", "2023-24", "2024-25", "2025-26")


def ours(snapshot: Snapshot, typed: Typed) -> str:
    found = find_player(snapshot, typed.text)
    outcome = verdict(found.match and found.match.code, typed)
    return "bad guess" if outcome == "wrong" and (found.guessed or found.completed) else outcome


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
    for place, snapshot in enumerate(snapshots, start=seed):
        yield from ((snapshot, typed) for typed in variations(snapshot, seed))
        yield from ((snapshot, typed) for typed in strangers(snapshot, PAST_SEASONS[place % 4]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=4)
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
    print_table(tallies)


def print_table(tallies: dict[str, Counter[str]]) -> None:
    print(
        "| Typed as | Names | Right (target 97%) | Wrong, said to be a guess"
        " | Wrong and confident (target 0) | Fuzzy match: right | Fuzzy match: wrong |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    for kind, n in sorted(tallies.items(), key=lambda item: item[0] == "all"):
        right, fuzzy = (f"{n[key] / n['names']:.1%}" for key in ("right", "baseline right"))
        cells = kind, n["names"], right, n["bad guess"], n["wrong"], fuzzy, n["baseline wrong"]
        print("|", " | ".join(map(str, cells)), "|")


if __name__ == "__main__":
    main()
