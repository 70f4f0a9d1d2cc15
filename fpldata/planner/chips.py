"""When a plan may play a chip, and what it gives up by doing so."""

from collections.abc import Sequence

from msgspec.structs import replace

from fpldata.errors import GameError
from fpldata.game import Chip, ChipWindow
from fpldata.planner.problem import ChipOption, Problem
from fpldata.planner.request import PlannedChip
from fpldata.rules.chips import (
    CHIP_NAMES,
    ChipsPlayed,
    chip_unavailable_reason,
    covers,
    unused_windows,
)

# Judgements, in points: a chip in an ordinary week, and in the best of many.
WORTHS = {
    Chip.WILDCARD: (6.0, 18.0),
    Chip.FREE_HIT: (6.0, 15.0),
    Chip.BENCH_BOOST: (6.0, 13.0),
    Chip.TRIPLE_CAPTAIN: (5.0, 8.0),
}
MANY_WEEKS = 10


def chip_options(problem: Problem, played: ChipsPlayed, chip: Chip) -> list[ChipOption]:
    """One for each unused window that the plan reaches."""
    rules, first = problem.rules, problem.first_gameweek
    open_weeks = [
        week
        for week in range(problem.horizon)
        if not chip_unavailable_reason(rules, played, chip, first + week)
    ]
    options = (
        ChipOption(
            chip=chip,
            weeks=tuple(week for week in open_weeks if covers(window, first + week)),
            worth=worth_keeping(window, problem.last_gameweek),
        )
        for window in unused_windows(rules, played, first)
        if window.chip == chip
    )
    return [option for option in options if option.weeks]


def with_chips(problem: Problem, played: ChipsPlayed, plays: Sequence[PlannedChip]) -> Problem:
    """Raises GameError for a chip that cannot be played."""
    played, options = dict(played), list(problem.chips)
    for play in plays:
        if play.gameweek and played.get(play.gameweek) != play.chip:
            week = problem.week_of(play.gameweek)
            if reason := chip_unavailable_reason(problem.rules, played, play.chip, play.gameweek):
                raise GameError(reason)
            options.append(ChipOption(chip=play.chip, weeks=(week,), forced=True))
            played[play.gameweek] = play.chip
    for chip in dict.fromkeys(play.chip for play in plays if not play.gameweek):
        if not any(option.chip == chip for option in options):
            options += open_chip(problem, played, chip)
            problem = undiscounted(problem)
    return replace(problem, chips=tuple(options))


def open_chip(problem: Problem, played: ChipsPlayed, chip: Chip) -> list[ChipOption]:
    """Its options. Raises GameError if there is none."""
    if options := chip_options(problem, played, chip):
        return options
    rules, first = problem.rules, problem.first_gameweek
    later = (w.first_gameweek for w in unused_windows(rules, played, first) if w.chip == chip)
    opens = next((gameweek for gameweek in later if gameweek > first), None)
    again = f" The next {CHIP_NAMES[chip]} comes in GW{opens}." if opens else ""
    raise GameError(f"{chip_unavailable_reason(rules, played, chip, first)}{again}")


def undiscounted(problem: Problem) -> Problem:
    """For choosing a chip's week. If nearer weeks counted more, every chip would go too soon."""
    return replace(problem, values=replace(problem.values, decay=1.0))


def worth_keeping(window: ChipWindow, last_planned_gameweek: int) -> float:
    """It grows with the weeks that are left to choose from. With none, the chip would be lost."""
    weeks_left = window.last_gameweek - last_planned_gameweek
    if weeks_left < 1:
        return 0.0
    ordinary, best = WORTHS[window.chip]
    return ordinary + (best - ordinary) * min(1, (weeks_left - 1) / MANY_WEEKS)
