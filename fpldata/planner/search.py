"""The search for the best plan: a few promising columns first, then all that could still matter."""

from collections.abc import Iterator
from itertools import product

from msgspec.structs import replace

from fpldata.game import Chip
from fpldata.planner.branching import Best, Tree
from fpldata.planner.effort import Effort
from fpldata.planner.model import Market, Model
from fpldata.planner.problem import Ending, Plan, Problem, Schedule
from fpldata.planner.relaxation import Relaxation
from fpldata.planner.valuation import play_out
from fpldata.rules.chips import TRANSFER_CHIPS

SCOUTING = ((0.1, 60), (0.4, 60))  # How much a column may lose, and how many nodes to visit.


class OutOfTime(Exception):
    """The clock ended the search before it had found a plan, or shown that there is none."""


def solve(problem: Problem, effort: Effort) -> Plan | None:
    """The best plan that the effort finds. None if the problem has none."""
    best, market = Best(), Market(problem)
    planted = (plant(Model(problem, market, s), best, effort) for s in schedules(problem))
    trees = sorted(filter(None, planted), key=lambda tree: -tree.bound)
    for reach, most_nodes in SCOUTING:
        for tree in unsettled(trees):
            tree.scout(reach, most_nodes)
    for tree in unsettled(trees):
        tree.prove()
    ending = Ending.PROVEN
    if any(unsettled(trees)):
        ending = Ending.WORK_LIMIT if effort.done > effort.work else Ending.TIME_LIMIT
    if best.found is None:
        if ending != Ending.PROVEN:
            raise OutOfTime
        return None
    model, solution = best.found
    return replace(play_out(problem, *model.read(solution)), ending=ending)


def plant(model: Model, best: Best, effort: Effort) -> Tree | None:
    relaxation = Relaxation(model, effort)
    relaxed = relaxation.among_all(relaxation.root, best.to_beat)
    return Tree(relaxation, relaxed.prices, best, effort) if relaxed and relaxed.prices else None


def unsettled(trees: list[Tree]) -> Iterator[Tree]:
    return (tree for tree in trees if not tree.settled)


def schedules(problem: Problem) -> Iterator[Schedule]:
    """Every way to place the wildcards and Free Hits."""
    options = [option for option in problem.chips if option.chip in TRANSFER_CHIPS]
    for weeks in product(*(o.weeks if o.forced else (None, *o.weeks) for o in options)):
        played = [(w, o.chip) for w, o in zip(weeks, options, strict=True) if w is not None]
        schedule = dict(played)
        running = any(chip == Chip.FREE_HIT == schedule.get(week + 1) for week, chip in played)
        if len(schedule) == len(played) and not running:
            yield schedule
