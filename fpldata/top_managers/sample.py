"""A gameweek's sample, and the queue of requests that completes it one at a time."""

from collections.abc import Callable
from math import ceil
from random import Random

from msgspec import Struct

from fpldata.api.errors import FplError, FplMissing
from fpldata.api.leagues import OVERALL_LEAGUE_ID, PAGE_SIZE, StandingsPage, standings_path
from fpldata.api.managers import Picks, Transfer, picks_path, transfers_path
from fpldata.api.payloads import decode
from fpldata.game import Chip, Record, Rules
from fpldata.managers.points import GameweekTransfers, has_moves, net_transfers
from fpldata.managers.squad import lineup_as_picked
from fpldata.rules.lineups import Lineup
from fpldata.top_managers.strata import Stratum, list_strata

# The share of the table's totals that must count the gameweek for the table to count it.
LATE_SHARE = 0.2


class ReadPage(Record, frozen=True, tag=True):
    stratum: int
    number: int


class ReadPicks(Record, frozen=True, tag=True):
    page: ReadPage
    entry_id: int
    rank: int
    last_rank: int | None
    total: int
    with_moves: bool


class ReadMoves(Record, frozen=True, tag=True):
    entry_id: int
    index: int  # Into the sample's managers.


class SampledManager(Struct, kw_only=True):
    """No name or id is kept."""

    page: ReadPage
    lineup: Lineup
    chip: Chip | None
    hit: int
    rank_before: int | None  # At the deadline.
    total_before: int
    is_late: bool  # The table from which they were drawn counted some of this gameweek's points.
    moves: GameweekTransfers | None = None


class Sample(Struct, kw_only=True):
    start_year: int
    gameweek: int
    total_managers: int
    queue: list[ReadPage | ReadPicks | ReadMoves] = []
    managers: list[SampledManager] = []

    @property
    def strata(self) -> list[Stratum]:
        return list_strata(self.total_managers)

    @property
    def is_late(self) -> bool:
        """If so, the tiers hold those whose gameweek went well enough to put them there."""
        return sum(each.is_late for each in self.managers) > LATE_SHARE * len(self.managers)

    def dice(self, purpose: object) -> Random:
        return Random(f"{self.start_year} {self.gameweek} {purpose}")


def start_sample(start_year: int, gameweek: int, total_managers: int) -> Sample:
    """Systematic sampling: evenly spaced pages from a random start.

    All pages come before any picks, so that the tiers are fixed before a match moves the table.
    The strata take turns, so that a sample which is half read is still a fair one.
    """
    sample = Sample(start_year=start_year, gameweek=gameweek, total_managers=total_managers)
    dice, turns = sample.dice("pages"), []
    for index, stratum in enumerate(sample.strata):
        first, available = stratum.first_rank // PAGE_SIZE + 1, ceil(stratum.size / PAGE_SIZE)
        count, start = min(stratum.pages, available), dice.random()
        numbers = [first + int((start + n) * available / count) for n in range(count)]
        dice.shuffle(numbers)
        turns += [(n / count, ReadPage(index, number)) for n, number in enumerate(numbers)]
    sample.queue = [page for _, page in sorted(turns, key=lambda pair: pair[0])]
    return sample


def read_next(sample: Sample, rules: Rules, get: Callable[[str], bytes], updating: bool) -> None:
    """Make one request. If it raises, it has gone to the back of the queue, to hold up no other.

    A page that FPL lacks is dropped, unless FPL is `updating` or has given us nothing so far.
    """
    step = sample.queue.pop(0)
    try:
        match step:
            case ReadPage():
                path = standings_path(OVERALL_LEAGUE_ID, False, step.number)
                _choose_managers(sample, step, decode(get(path), StandingsPage))
            case ReadPicks():
                picks = decode(get(picks_path(step.entry_id, sample.gameweek)), Picks)
                _add_manager(sample, rules, step, picks)
            case ReadMoves():
                transfers = decode(get(transfers_path(step.entry_id)), list[Transfer])
                sample.managers[step.index].moves = net_transfers(transfers, sample.gameweek)
    except FplError as error:
        has_begun = sample.managers or any(isinstance(s, ReadPicks) for s in sample.queue)
        if not isinstance(error, FplMissing) or updating or not has_begun:
            sample.queue.append(step)
            raise


def _choose_managers(sample: Sample, page: ReadPage, standings: StandingsPage) -> None:
    stratum = sample.strata[page.stratum]
    rows = [(m.entry_id, m.rank, m) for m in standings.ranked.results if m.entry_id and m.rank]
    if not rows:
        raise FplMissing("FPL has not ranked anybody there.")
    chosen = sample.dice(page.number).sample(rows, min(len(rows), stratum.managers_per_page))
    sample.queue += [
        ReadPicks(page, entry_id, rank, row.last_rank, row.total, n < stratum.moves_per_page)
        for n, (entry_id, rank, row) in enumerate(chosen)
    ]


def _add_manager(sample: Sample, rules: Rules, step: ReadPicks, picks: Picks) -> None:
    week = picks.week
    before_less_hit = week.total_points - week.points
    # Either total may or may not have had the hit taken off yet.
    is_late = abs(step.total - before_less_hit) not in (0, week.hit)
    manager = SampledManager(
        page=step.page,
        lineup=lineup_as_picked(rules, picks),
        chip=picks.chip,
        hit=week.hit,
        rank_before=step.last_rank if is_late else step.rank,
        total_before=before_less_hit + week.hit if is_late else step.total,
        is_late=is_late,
    )
    if step.with_moves and has_moves(picks):
        sample.queue.insert(0, ReadMoves(step.entry_id, len(sample.managers)))
    elif step.with_moves:
        manager.moves = GameweekTransfers([], [])
    sample.managers.append(manager)
