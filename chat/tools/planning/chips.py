"""When to play a chip: the best plan with it in each week, beside the best plan without."""

from collections.abc import Iterator

from chat.tools.context import ToolContext
from chat.tools.fixture_format import Horizon, span
from chat.tools.planning.arguments import ChipName, planner_for
from chat.tools.planning.results import notes
from chat.tools.registry import ToolResult, tool
from chat.tools.user_team import team_meant
from fpldata.advice.chips import chip_points
from fpldata.game import Chip
from fpldata.planner import chip_timing
from fpldata.planner.chip_timing import CHIP_HORIZON, ChipTiming, ChipTrial
from fpldata.planner.service import Planner
from fpldata.rules.chips import CHIP_NAMES, TRANSFER_CHIPS, chips_left
from fpldata.rules.transfers import squad_players


class ChipPlayer(ToolResult):
    name: str
    expected_points: float
    expected_minutes: int


class ChipTrialRow(ToolResult):
    gameweek: int
    gain: float  # Over the best plan without the chip.
    adds_points_with_no_transfers: float | None
    captain: ChipPlayer | None
    bench_points: float | None
    bench: list[ChipPlayer] | None
    changes: int | None


class ChipTimingResult(ToolResult):
    name: str
    gameweeks: str
    verdict: str
    best_gameweek: int | None  # None if it is better kept.
    near_tie: bool
    worth_if_kept_beyond: float
    weeks: list[ChipTrialRow]
    notes: list[str]


@tool(card="chip_timing", activity="Trying the chip in each gameweek")
async def time_chip(
    ctx: ToolContext, chip: ChipName, horizon: Horizon = CHIP_HORIZON
) -> ChipTimingResult:
    """Play a chip now or wait? Its gain in each coming gameweek over the best plan without it,
    with transfers planned around it, against what it is reckoned to be worth if kept."""
    resolved = await team_meant(ctx)
    planner = planner_for(ctx, resolved.team)
    timing = await chip_timing.time_chip(planner, chip, horizon)
    return ChipTimingResult(
        name=CHIP_NAMES[chip],
        gameweeks=span(timing.problem.gameweeks),
        verdict=describe_verdict(timing),
        best_gameweek=timing.best_gameweek,
        near_tie=timing.near_tie,
        worth_if_kept_beyond=round(timing.option.worth, 1),
        weeks=[describe_trial(planner, chip, trial) for trial in timing.trials],
        notes=[
            *caveats(planner, timing),
            *notes(planner, resolved.is_corrected, timing.problem, None),
        ],
    )


def describe_trial(planner: Planner, chip: Chip, trial: ChipTrial) -> ChipTrialRow:
    forecast, players, week = planner.forecast, planner.forecast.snapshot.players, trial.week

    def describe_player(player_id: int) -> ChipPlayer:
        expected = forecast.week(player_id, week.gameweek)
        return ChipPlayer(
            name=players[player_id].name,
            expected_points=round(expected.points, 1),
            expected_minutes=round(expected.minutes),
        )

    bench = list(map(describe_player, week.lineup.bench)) if chip == Chip.BENCH_BOOST else None
    owned, redraft = squad_players(players, planner.squad), chip in TRANSFER_CHIPS
    adds = None if redraft else chip_points(forecast, owned, chip, week.gameweek)
    return ChipTrialRow(
        gameweek=week.gameweek,
        gain=round(trial.gain, 1),
        adds_points_with_no_transfers=adds and round(adds.points, 1),
        captain=describe_player(week.lineup.captain_id or 0)
        if chip == Chip.TRIPLE_CAPTAIN
        else None,
        bench_points=bench and round(sum(sub.expected_points for sub in bench), 1),
        bench=bench,
        changes=len(week.bought_ids) if redraft else None,
    )


def describe_verdict(timing: ChipTiming) -> str:
    if (best := timing.best_gameweek) is None:
        return f"Keep it beyond GW{timing.problem.last_gameweek}"
    return "Play it now" if best == timing.problem.first_gameweek else f"Wait for GW{best}"


def caveats(planner: Planner, timing: ChipTiming) -> Iterator[str]:
    problem, option, best = timing.problem, timing.option, timing.best_gameweek
    yield "Each week assumes the best transfers up to it, so it may name players not yet owned."
    if not option.worth:
        yield f"It is lost unless played by GW{problem.first_gameweek + option.weeks[-1]}."
    else:
        yield "Its worth if kept is our judgement, not a forecast."
    if option.chip == Chip.WILDCARD and problem.values.million_in_bank:
        yield f"Counting stops at GW{problem.last_gameweek}, which understates a late one."
    held = chips_left(problem.rules, planner.squad.chips_played, best) if best else []
    if others := [CHIP_NAMES[other] for other in held if other != option.chip]:
        together = ", ".join([CHIP_NAMES[option.chip], *others])
        yield (
            "Only one chip can be played in a gameweek, and this leaves out the others."
            f" To place them all: /plan_gameweek {together}."
        )
