"""How much a search may do.

Work is counted, not timed, so that a problem has the same answer on any machine under any load.
The clock is a backstop, and a plan says when it was the clock that ended its search.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class Effort:
    work: float = 2.0  # A unit is about a second of one modern core.
    seconds: float = 8.0
    is_unwanted: Callable[[], bool] = lambda: False
    done: float = field(default=0.0, init=False)
    started: float = field(default_factory=time.monotonic, init=False)

    @property
    def interrupted(self) -> bool:
        return time.monotonic() - self.started > self.seconds or self.is_unwanted()

    @property
    def spent(self) -> bool:
        return self.done > self.work or self.interrupted

    def count_simplex(self, iterations: int, rows: int, columns: int) -> None:
        self.done += 1e-4 + 2e-7 * (rows + columns) + iterations * (5e-6 + 3e-8 * rows)

    def count_pricing(self, columns: int) -> None:
        self.done += 2e-4 + 4e-8 * columns

    def count_building(self, columns: int) -> None:
        self.done += 1e-3 + 3e-7 * columns
