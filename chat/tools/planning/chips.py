"""When to play a chip: the best plan with it in each week, beside the best plan without."""

from collections.abc import Iterator

from msgspec.structs import replace

from chat.tools.context import ToolContext
from chat.tools.fixture_format import Horizon
from chat.tools.planning import constraints
from chat.tools.planning.constraints import ChipName
from chat.tools.planning.desk import Desk, desk_for
from chat.tools.planning.facts import notes, rounded, span_of
from chat.tools.registry import ToolResult, tool
from fpldata.game import Chip
from fpldata.planner.advice import NEAR_TIE_POINTS
from fpldata.planner.chips import undiscounted
from fpldata.planner.problem import ChipOption, Plan, PlannedWeek, Problem
from fpldata.planner.valuation import do_nothing
from fpldata.rules.chips import CHIP_NAMES, TRANSFER_CHIPS, chips_left

WORK_A_WEEK = 0.08


class Scorer(ToolResult):
    name: str
    expected_points: float
    expected_minutes: int


class ChipWeek(ToolResult):
    gameweek: int
    gain: float  # Over the best plan without the chip.
    captain: Scorer | None
    bench_points: float | None
    bench: list[Scorer] | None
    changes: int | None


class ChipTiming(ToolResult):
    name: str
    gameweeks: str
    verdict: str
    best_gameweek: int | None  # None if it is better kept.
    near_tie: bool
    worth_if_kept_beyond: float
    weeks: list[ChipWeek]
    notes: list[str]


@tool(card="chip_timing", activity="Trying the chip in each gameweek")
async def time_chip(ctx: ToolContext, chip: ChipName, horizon: Horizon = 8) -> ChipTiming:
    """Play a chip now or wait? Its gain in each coming gameweek over the best plan without it,
    with transfers planned around it, against what it is reckoned to be worth if kept."""
    desk = await desk_for(ctx)
    problem = undiscounted(desk.problem(horizon))
    # A set of chips that opens later is another chip, and no reason to hold this one.
    option = constraints.open_chip(problem, desk.squad.chips_played, chip)[0]
    plain = await desk.solve(problem, 2 * WORK_A_WEEK) or do_nothing(problem)
    tried = [await try_week(desk, problem, option, week, plain) for week in option.weeks]
    weeks = [week for week in tried if week]
    ranked = sorted(
        [(w.gain, -w.gameweek) for w in weeks] + [(round(option.worth, 1), 0)] * bool(option.worth)
    )
    best = -ranked[-1][1] or None
    return ChipTiming(
        name=CHIP_NAMES[chip],
        gameweeks=span_of(plain),
        verdict=verdict(best, problem),
        best_gameweek=best,
        near_tie=len(ranked) > 1 and ranked[-1][0] - ranked[-2][0] < 2 * NEAR_TIE_POINTS,
        worth_if_kept_beyond=round(option.worth, 1),
        weeks=weeks,
        notes=[
            *caveats(problem, option),
            *clash(desk, chip, best),
            *notes(desk, problem, do_nothing(problem)),
        ],
    )


async def try_week(
    desk: Desk, problem: Problem, option: ChipOption, week: int, plain: Plan
) -> ChipWeek | None:
    plan = await desk.solve(
        replace(problem, chips=(*problem.chips, option.forced_in(week))), WORK_A_WEEK
    )
    return chip_week(desk.ctx, plan.weeks[week], plan.value - plain.value) if plan else None


def chip_week(ctx: ToolContext, week: PlannedWeek, gain: float) -> ChipWeek:
    def scorer(player_id: int) -> Scorer:
        expected = ctx.forecast.week(player_id, week.gameweek)
        return Scorer(
            name=ctx.snapshot.players[player_id].name,
            expected_points=round(expected.points, 1),
            expected_minutes=round(expected.minutes),
        )

    bench = [scorer(id_) for id_ in week.lineup.bench] if week.chip == Chip.BENCH_BOOST else None
    return ChipWeek(
        gameweek=week.gameweek,
        gain=rounded(gain),
        captain=scorer(week.lineup.captain_id or 0) if week.chip == Chip.TRIPLE_CAPTAIN else None,
        bench_points=bench and round(sum(sub.expected_points for sub in bench), 1),
        bench=bench,
        changes=len(week.bought_ids) if week.chip in TRANSFER_CHIPS else None,
    )


def verdict(best: int | None, problem: Problem) -> str:
    if best is None:
        return f"Keep it beyond GW{problem.last_gameweek}"
    return "Play it now" if best == problem.first_gameweek else f"Wait for GW{best}"


def caveats(problem: Problem, option: ChipOption) -> Iterator[str]:
    yield "Each week assumes the best transfers up to it, so it may name players not yet owned."
    if not option.worth:
        yield f"It is lost unless played by GW{problem.first_gameweek + option.weeks[-1]}."
    else:
        yield "Its worth if kept is our judgement, not a forecast."
    if option.chip == Chip.WILDCARD and problem.values.million_in_bank:
        yield f"Counting stops at GW{problem.last_gameweek}, which understates a late one."


def clash(desk: Desk, chip: Chip, best: int | None) -> Iterator[str]:
    """Timed one by one, several chips can all want the same week."""
    held = chips_left(desk.ctx.snapshot.rules, desk.squad.chips_played, best) if best else []
    if others := [CHIP_NAMES[other] for other in held if other != chip]:
        together = ", ".join([CHIP_NAMES[chip], *others])
        yield (
            "Only one chip can be played in a gameweek, and this leaves out the others."
            f" To place them all: /plan_gameweek {together}."
        )
