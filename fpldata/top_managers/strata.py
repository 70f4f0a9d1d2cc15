"""The design of the sample: which ranks are read, and how many managers at each."""

from itertools import pairwise
from typing import NamedTuple

TIERS = (1_000, 10_000, 100_000, 1_000_000)
DEFAULT_TIER = 10_000


class Stratum(NamedTuple):
    """A range of ranks. A tier is all the strata down to its own last rank."""

    first_rank: int
    last_rank: int
    pages: int = 36
    managers_per_page: int = 6
    moves_per_page: int = 2  # Of those managers, how many have their transfers read too.

    @property
    def size(self) -> int:
        return self.last_rank - self.first_rank + 1


def list_strata(total_managers: int) -> list[Stratum]:
    """The last is everyone below the tiers, who are read only to say what holds a rank there."""
    strata = [
        Stratum(1, TIERS[0], pages=20, managers_per_page=12, moves_per_page=4),  # All its pages.
        *(Stratum(above + 1, last) for above, last in pairwise(TIERS)),
        Stratum(TIERS[-1] + 1, total_managers, pages=24, managers_per_page=5, moves_per_page=0),
    ]
    cut = (each._replace(last_rank=min(each.last_rank, total_managers)) for each in strata)
    return [stratum for stratum in cut if stratum.size > 0]
