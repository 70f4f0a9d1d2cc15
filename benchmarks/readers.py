"""The most CPU time that reading one text takes, over awkward texts at the longest allowed.

python -m benchmarks.readers
"""

import gc
import random
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import benchmarks.setup  # noqa: F401

# isort: split
from benchmarks.product import print_table
from chat.agent.lookahead.question import Question
from chat.agent.lookahead.router import route_question
from chat.commands.registry import all_commands
from chat.tools.registry import ToolError
from chat.warmup import build_indexes
from fpldata.parsing.chips import take_chips
from fpldata.parsing.cursor import Cursor
from fpldata.parsing.dates import take_moment
from fpldata.parsing.gameweeks import take_span
from fpldata.parsing.money import take_bank
from tests.commands.scoring import linked_context

UNITS = "漢|漢字 |ﷺ|a|a |9|9 |1,|(|the |no |no wc or |gw1 |saka |saka to |sell |7.5 |é.|a-|\n|, "
MIXED = "saka wilson van de bruno man city xq zorb to for not sell wc 7.5 gw3 mids under , ( )"


def awkward_texts(length: int) -> Iterator[str]:
    yield from ((unit * length)[:length] for unit in UNITS.split("|"))
    chance = random.Random(0)
    names = [player.name for player in linked_context(1001).snapshot.players.values()]
    for words in (MIXED.split(), names, [name[::-1] for name in names]):
        yield " ".join(chance.choices(words, k=length))[:length]
    yield "".join(chr(chance.randrange(0x4E00, 0x9FFF)) for _ in range(length))


def find_worst(read: Callable[[str], object], length: int) -> tuple[float, str]:
    times = []
    for text in awkward_texts(length):
        started = time.process_time()
        with suppress(ToolError):
            read(text)
        times.append((round(1000 * (time.process_time() - started), 1), repr(text[:12])))
    return max(times)


def run_readers(text: str) -> object:
    cursor = Cursor(text)
    taken = take_chips(cursor, 1), take_bank(cursor), take_span(cursor, 38), take_moment(cursor)
    return taken, cursor.unread()


def main() -> None:
    ctx = linked_context(1001)
    build_indexes(ctx.snapshot)
    gc.freeze()  # As a web process does once it has started.
    rows = [
        (
            f"/{name}",
            command.max_length,
            *find_worst(partial(command.calls, ctx), command.max_length),
        )
        for name, command in all_commands().items()
    ]
    guess = find_worst(lambda text: route_question(Question(ctx, text, [])), 4000)
    rows.append(("The look-ahead", 4000, *guess))
    rows += [("Four readers", length, *find_worst(run_readers, length)) for length in (1000, 4000)]
    print_table(("Reader", "Characters", "Worst CPU ms (target 50)", "On"), rows)


if __name__ == "__main__":
    main()
