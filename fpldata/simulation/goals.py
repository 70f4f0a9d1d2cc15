"""Ranking a manager's options by the chance of a goal, and not by expected points.

Every option is played in the same runs (common random numbers), so they differ by little but
their own effect.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from msgspec.structs import replace

from fpldata.advice.selection import pick_lineup
from fpldata.forecast.arrays import Array, numbers
from fpldata.forecast.expected import Forecast
from fpldata.game import Chip
from fpldata.managers.squad import Team
from fpldata.planner.advice import Advice
from fpldata.planner.chip_timing import try_chip
from fpldata.planner.problem import Plan
from fpldata.planner.service import Planner
from fpldata.simulation.chances import count_places
from fpldata.simulation.contenders import Contender, KnownWeek
from fpldata.simulation.contests import Contest
from fpldata.simulation.season import with_captain
from fpldata.snapshot import grouped

Choice = TypeVar("Choice")

CAPTAINS_TRIED = 7
CHIP_WEEKS_TRIED = 4  # For each chip, unless one is named. Each takes a solve.
# A difference in chance is a tie within this many standard errors, or if it is under the least.
# Runs reuse a week's draws, so they understate the error, and two would be too few.
TIE_ERRORS, LEAST_DIFFERENCE = 3, 0.002


@dataclass(frozen=True)
class Aim:
    """To finish in `place` or higher in a contest."""

    contest: Contest
    entry_id: int
    place: int = 1

    @property
    def column(self) -> int:
        return [each.entry_id for each in self.contest.contenders].index(self.entry_id)

    @property
    def own(self) -> Contender:
        return self.contest.contenders[self.column]


@dataclass(frozen=True)
class Option(Generic[Choice]):
    choice: Choice
    contender: Contender  # The user, having made it.
    points: float  # Expected, less the first option's.


@dataclass(frozen=True)
class RankedOption(Generic[Choice]):
    choice: Choice
    chance: float
    points: float
    is_tied: bool  # With the highest chance.


@dataclass(frozen=True)
class GoalRanking(Generic[Choice]):
    usual_chance: float  # With the user's future modelled as anyone's is.
    options: list[RankedOption[Choice]]  # The pick first: of those tied, the one with most points.


def rank_captains_for(forecast: Forecast, aim: Aim, team: Team, seed: int = 0) -> GoalRanking[int]:
    """By player id. Only the armband varies, so the usual captain is given the usual chance."""
    squad, choice = team.squad, pick_lineup(forecast, team, team.squad.gameweek)
    points, usual = choice.optimizer.points, choice.lineup
    ids = sorted(usual.starters, key=lambda i: (i != usual.captain_id, -points[i], i))
    options = []
    for player_id in ids[:CAPTAINS_TRIED]:
        lineup = with_captain(usual, player_id)
        week = KnownWeek(lineup=lineup, chip=squad.chip, hit=squad.hit)
        contender = replace(aim.own, known=aim.own.known | {squad.gameweek: week})
        options.append(Option(player_id, contender, choice.optimizer.total(lineup) - choice.points))
    usual_chance, margins = draw_margins(forecast, aim, options, seed)
    return rank_options(usual_chance, options, anchor(margins, usual_chance))


def rank_plans_for(
    forecast: Forecast, aim: Aim, plans: Sequence[tuple[Choice, Plan]], seed: int = 0
) -> GoalRanking[Choice]:
    """The first is the user's one plan.

    Over several deadlines it is given the usual chance. Rivals plan too, so to credit the user
    alone with a planner's gains would flatter them.
    """
    first = plans[0][1]
    options = [Option(c, follow(aim.own, plan), plan.value - first.value) for c, plan in plans]
    usual_chance, margins = draw_margins(forecast, aim, options, seed)
    if aim.contest.last_gameweek >= first.weeks[-1].gameweek:
        # The planner also values the transfers, money and chips that a plan leaves for later.
        means = margins.mean(axis=0)
        margins += numbers(option.points for option in options) - (means - means[0])
    if aim.contest.last_gameweek > first.weeks[0].gameweek:
        margins = anchor(margins, usual_chance)
    return rank_options(usual_chance, options, margins)


def anchor(margins: Array, chance: float) -> Array:
    """Every option's margins, shifted alike so that the first option has that chance."""
    return np.asarray(margins - np.quantile(margins[:, 0], 1 - chance) + 0.5)


def follow(contender: Contender, plan: Plan) -> Contender:
    known = {w.gameweek: KnownWeek(lineup=w.lineup, chip=w.chip, hit=w.hit) for w in plan.weeks}
    kept = (week.lineup for week in reversed(plan.weeks) if week.chip != Chip.FREE_HIT)
    first = plan.weeks[0].gameweek
    # The plan starts from the user's corrections, and leaves out the hits that they have cost.
    # A Wildcard cancels those.
    if (taken := contender.known.get(first)) and known[first].chip != Chip.WILDCARD:
        known[first] = replace(known[first], hit=known[first].hit + taken.hit)
    return replace(
        contender,
        known=contender.known | known,
        kept=next(kept, contender.kept),
        chips_played=(contender.chips_played or {}) | plan.chips,
    )


async def try_chip_weeks(
    planner: Planner,
    advice: Advice,
    chip: Chip | None,
    last_gameweek: int,
    on_progress: Callable[[float], None] = lambda share: None,
) -> list[Plan]:
    """The plan, and then each held chip, or one, moved to its likeliest weeks up to the last."""
    found, last_week = [advice.best], last_gameweek - advice.problem.first_gameweek
    trials = [
        (option, week)
        for option in advice.problem.chips
        if chip in (None, option.chip) and not option.active
        for likeliest in [[w for w in option.weeks + option.spare_weeks if w <= last_week]]
        for week in likeliest[: None if chip else CHIP_WEEKS_TRIED]
    ]
    for done, (option, week) in enumerate(trials):
        on_progress(done / len(trials))
        if plan := await try_chip(planner, advice, option, week):
            found.append(plan)
    # Two chips that swap weeks are found from both ends.
    by_chips = grouped(found, lambda plan: tuple(plan.chips.items()))
    return [max(alike, key=lambda plan: plan.value) for alike in by_chips.values()]


def draw_margins(
    forecast: Forecast, aim: Aim, options: Sequence[Option[Choice]], seed: int
) -> tuple[float, Array]:
    """The usual chance, and by run and option the user's lead over the manager to beat."""
    contest, size = aim.contest, len(aim.contest.contenders)
    model = contest.build_model(forecast, seed, [option.contender for option in options])
    margins = []

    def note_margins() -> Iterator[Array]:
        for block in contest.sample(model):
            others = np.delete(block[:, :size], aim.column, axis=1)
            to_beat = np.partition(others, -aim.place, axis=1)[:, [-aim.place]]
            margins.append(block[:, [aim.column, *range(size, block.shape[1])]] - to_beat)
            yield block[:, :size]

    in_league = float(count_places(note_margins(), aim.column).places[: aim.place].sum())
    stacked = np.vstack(margins)
    return in_league if size > 2 else float((stacked[:, 0] > 0.5).mean()), stacked[:, 1:]


def rank_options(
    usual_chance: float, options: Sequence[Option[Choice]], margins: Array
) -> GoalRanking[Choice]:
    met = (margins > 0.5).astype(np.int8)  # Ahead, once it is rounded to whole points.
    chances = met.mean(axis=0)
    errors = (met - met[:, [chances.argmax()]]).std(axis=0) / np.sqrt(len(met))
    tied = chances.max() - chances <= np.maximum(TIE_ERRORS * errors, LEAST_DIFFERENCE)
    ranked = [
        RankedOption(option.choice, chance, option.points, is_tied)
        for option, chance, is_tied in zip(options, chances.tolist(), tied.tolist(), strict=True)
    ]
    pick = max((each for each in ranked if each.is_tied), key=lambda each: round(each.points, 1))
    ranked.sort(key=lambda each: (each is not pick, -round(each.chance, 3), -each.points))
    return GoalRanking(usual_chance, ranked)
