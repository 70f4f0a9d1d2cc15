"""Names as people might type them, each with whom it means."""

import csv
import gzip
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from anyascii import anyascii

from fpldata.game import Player
from fpldata.names import fold
from fpldata.snapshot import Snapshot
from tests.needs import shared_path

NICKNAMES_DATE_FROM = "2026-27-gw1-day1-done"
KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
MAX_OWNED = 250


@dataclass(frozen=True)
class Typed:
    kind: str
    text: str
    code: int | None  # None for somebody who is not in the game.


def listed_rows() -> list[list[str]]:
    text = shared_path("cases/questions.md").read_text().partition("# Names people use")[2]
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in text.splitlines()]
    return [row for row in rows if len(row) > 1 and row[0] not in ("FPL name", "---")]


def nicknames() -> list[Typed]:
    rows = (row for row in listed_rows() if len(row) == 4)
    return [Typed("nickname", name, int(row[2])) for row in rows for name in row[3].split(", ")]


def club_nicknames() -> list[tuple[str, str]]:
    return [(name, row[0]) for row in listed_rows() if len(row) == 2 for name in row[1].split(", ")]


def neighbour(letter: str, chance: random.Random) -> str:
    row = next((row for row in KEYBOARD if letter in row), letter * 2)
    place = row.index(letter)
    return chance.choice(row[max(0, place - 1) : place] + row[place + 1 : place + 2])


SLIPS: dict[str, Callable[[str, int, random.Random], str]] = {
    "letter dropped": lambda word, at, _: word[:at] + word[at + 1 :],
    "letter doubled": lambda word, at, _: word[: at + 1] + word[at:],
    "letters swapped": lambda word, at, _: word[:at] + word[at + 1] + word[at] + word[at + 2 :],
    "wrong key": lambda word, at, chance: word[:at] + neighbour(word[at], chance) + word[at + 1 :],
}


def variations(snapshot: Snapshot, seed: int) -> Iterator[Typed]:
    """For the most owned players. A shared name is left out, having no one right answer."""
    chance = random.Random(seed)
    players = sorted(snapshot.players.values(), key=lambda player: -player.ownership_percent)
    bearers = Counter(word for player in players for word in names_borne(player))
    for player in players[:MAX_OWNED]:
        for kind, text in forms(snapshot, player, bearers, chance):
            if not (kind in SLIPS and bearers[fold(text)]):
                yield Typed(kind, text, player.code)


def names_borne(player: Player) -> set[str]:
    words = f"{player.first_name} {player.second_name} {player.name}"
    return {fold(word) for word in (player.name, *re.split(r"[ .]", words))}


def forms(
    snapshot: Snapshot, player: Player, bearers: Counter[str], chance: random.Random
) -> Iterator[tuple[str, str]]:
    surname = max(player.name.split("."), key=len).strip()
    first, plain = player.first_name.split()[0], anyascii(surname).lower()
    yield "full name", chance.choice([str.lower, str.upper])(f"{first} {player.second_name}")
    yield "with his club", f"{player.name} {snapshot.club_of(player).name}"
    if fold(first) not in fold(surname):
        yield "first name and surname", anyascii(f"{first} {surname}").lower()
    if bearers[fold(surname)] > 1:
        return
    yield "no accents or marks", re.sub(r"[-']", chance.choice(["", " "]), plain)
    if fold(first) not in fold(surname):
        yield "initial and surname", f"{first[0]}{chance.choice(['.', ' ', '. '])}{plain}"
    if len(plain) >= 6:
        for kind, slip in SLIPS.items():
            yield kind, slip(plain, chance.randrange(1, len(plain) - 1), chance)


def strangers(snapshot: Snapshot, season: str) -> Iterator[Typed]:
    """A past season's players who are not in this one, by names that nobody in it bears."""
    borne = {word for player in snapshot.players.values() for word in names_borne(player)}
    with gzip.open(shared_path(f"history/{season}/players.csv.gz"), "rt") as rows:
        gone = [r for r in csv.DictReader(rows) if int(r["code"]) not in snapshot.players_by_code]
    for row in gone:
        yield Typed("not in the game", f"{row['first_name']} {row['second_name']}", None)
        if fold(surname := max(row["web_name"].split("."), key=len)) not in borne:
            yield Typed("not in the game", surname, None)
