"""The design of the sample: which ranks are read, and how many managers at each."""

from typing import NamedTuple

TIERS = (1_000, 10_000, 100_000, 1_000_000)
DEFAULT_TIER = 10_000


class Stratum(NamedTuple):
    """A range of ranks. A tier is all the strata down to its own last rank."""

    first_rank: int
    last_rank: int
    pages: int = 20
    managers_per_page: int = 12
    moves_per_page: int = 4  # Of those managers, how many have their transfers read too.

    @property
    def size(self) -> int:
        return self.last_rank - self.first_rank + 1


def list_strata(total_managers: int) -> list[Stratum]:
    """The last is everyone below the tiers, who are read only to say what holds a rank there."""
    above = (0, *TIERS[:-1])
    tiers = [Stratum(a + 1, min(b, total_managers)) for a, b in zip(above, TIERS, strict=True)]
    rest = Stratum(TIERS[-1] + 1, total_managers, pages=12, managers_per_page=8, moves_per_page=0)
    return [stratum for stratum in (*tiers, rest) if stratum.size > 0]
