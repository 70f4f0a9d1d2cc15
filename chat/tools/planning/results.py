"""A plan in the game's words: its weeks, its rivals, and what the reader must be warned of."""

from collections.abc import Collection, Iterator
from itertools import product

from chat.tools.advice.common import describe_assumptions
from chat.tools.fixture_format import span
from chat.tools.registry import ToolResult
from chat.tools.team.squad_facts import basis_of, describe_guesses, warnings_about
from fpldata.advice.ties import is_near_tie
from fpldata.forecast.expected import Forecast
from fpldata.game import Chip, Player
from fpldata.planner.advice import Advice
from fpldata.planner.problem import Plan, PlannedWeek, Problem, SolveStatus
from fpldata.planner.service import Planner
from fpldata.rules.chips import CHIP_NAMES, TRANSFER_CHIPS, chip_unavailable_reason, covers
from fpldata.rules.money import millions
from fpldata.rules.transfers import pair_transfers, squad_players
from fpldata.snapshot import Snapshot
from fpldata.stats.flags import flag_label, flag_of, flag_sentence
from fpldata.stats.gameweeks import blanks_and_doubles

MAX_MOVES_NAMED = 5
ENDINGS = {
    SolveStatus.WORK_LIMIT: "The search stopped at its limit: this is the best plan so far.",
    SolveStatus.TIME_LIMIT: "Time ran out: this is the best plan so far.",
}


class Traded(ToolResult):
    name: str
    club: str
    price: float | None = None
    selling_price: float | None = None
    expected_points_to_plan_end: float
    flag: str | None
    price_change_progress_percent: int | None


class PlanMove(ToolResult):
    sell: Traded | None  # None in a squad from scratch.
    buy: Traded


class WeekCard(ToolResult):
    chip: str | None
    unlimited: bool


class PlanWeek(ToolResult):
    gameweek: int
    chip: Chip | None
    free_transfers: int | None
    moves: list[PlanMove] | None
    changes: int | None  # In place of the moves, when a draft lists the whole squad anyway.
    hit: int | None
    bank: float
    captain: str
    vice: str
    expected_points: float
    card: WeekCard


class PlanOption(ToolResult):
    """One way to meet the coming deadline, followed by the best moves after it."""

    name: str
    hit: int | None
    bank: float
    gain_over_doing_nothing: float | None
    behind_best: float
    near_tie: bool | None


class PlanResult(ToolResult):
    name: str
    gameweeks: str
    this_week: str
    expected_points: float
    gain_over_doing_nothing: float | None
    near_tie: bool
    alternatives: list[PlanOption]
    wishes: list[str] | None
    cost_of_wishes: float | None
    without_wishes: str | None
    weeks: list[PlanWeek]
    warnings: list[str] | None
    notes: list[str]


def describe_plan(
    planner: Planner, advice: Advice, corrected: bool, drafted: bool = False
) -> PlanResult:
    """If `drafted`, the squad of the advice's week is shown elsewhere."""
    snapshot, problem = planner.forecast.snapshot, advice.problem
    best, unconstrained = advice.best, advice.unconstrained

    def name_of(plan: Plan) -> str:
        return contrast(snapshot, plan.weeks[advice.week], best.weeks[advice.week])

    return PlanResult(
        name=planner.team.name or "Your team",
        gameweeks=span(problem.gameweeks),
        this_week=headline(snapshot, best.weeks[0]),
        expected_points=round(best.points, 1),
        gain_over_doing_nothing=rounded(advice.gain(best)),
        near_tie=bool(advice.near_ties),
        alternatives=[describe_option(name_of(plan), plan, best, advice) for plan in advice.others],
        wishes=[constraint.words for constraint in problem.constraints] or None,
        cost_of_wishes=unconstrained and round(unconstrained.value - best.value, 1),
        without_wishes=unconstrained and name_of(unconstrained),
        weeks=list(timeline(planner.forecast, problem, best, advice.week if drafted else None)),
        warnings=list(warnings(planner, advice)) or None,
        notes=[*chip_notes(problem, best), *notes(planner, corrected, problem, best)],
    )


def rounded(points: float | None) -> float | None:
    return None if points is None else round(points, 1)


def describe_option(name: str, plan: Plan, best: Plan, advice: Advice) -> PlanOption:
    return PlanOption(
        name=name,
        hit=plan.weeks[0].hit or None,
        bank=millions(plan.weeks[0].bank_tenths),
        gain_over_doing_nothing=rounded(advice.gain(plan)),
        behind_best=round(max(0.0, best.value - plan.value), 1),
        near_tie=(plan is not best and is_near_tie(plan.value, best.value)) or None,
    )


def headline(snapshot: Snapshot, week: PlannedWeek) -> str:
    chip = f"{CHIP_NAMES[week.chip]}: " if week.chip else ""
    if not week.bought_ids:
        return f"{chip}no transfer" if chip else "Roll: no transfer"
    if not week.sold_ids:
        return f"{chip}a new squad".capitalize()
    if len(week.bought_ids) > MAX_MOVES_NAMED:
        return f"{chip}{len(week.bought_ids)} changes"
    return chip + ", ".join(describe_swaps(snapshot, week.sold_ids, week.bought_ids))


def contrast(snapshot: Snapshot, week: PlannedWeek, other: PlannedWeek) -> str:
    """A whole new squad is told by how it differs from the other."""
    redraft = (
        len(other.bought_ids) > MAX_MOVES_NAMED and other.chip == week.chip and week.bought_ids
    )
    swaps = describe_swaps(snapshot, other.squad_ids, week.squad_ids) if redraft else []
    return ", ".join(swaps) or headline(snapshot, week)


def describe_swaps(
    snapshot: Snapshot, before: Collection[int], after: Collection[int]
) -> list[str]:
    swaps = pair_transfers(snapshot.players, {*before} - {*after}, {*after} - {*before})
    return [f"{out.name} → {new.name}" if out else new.name for out, new in swaps]


def timeline(
    forecast: Forecast, problem: Problem, plan: Plan, drafted: int | None
) -> Iterator[PlanWeek]:
    players, sells_for = forecast.snapshot.players, problem.selling_tenths
    for index, week in enumerate(plan.weeks):
        yield PlanWeek(
            gameweek=week.gameweek,
            chip=week.chip,
            free_transfers=None if problem.opening and not index else week.free_transfers,
            moves=None if index == drafted else describe_moves(forecast, plan, week, sells_for),
            changes=len(week.bought_ids) if index == drafted else None,
            hit=week.hit or None,
            bank=millions(week.bank_tenths),
            captain=players[week.lineup.captain_id or 0].name,
            vice=players[week.lineup.vice_id or 0].name,
            expected_points=round(week.points, 1),
            card=WeekCard(
                chip=week.chip and CHIP_NAMES[week.chip],
                unlimited=problem.is_unlimited(index, week.chip),
            ),
        )
        if week.chip != Chip.FREE_HIT:
            sells_for = {i: sells_for.get(i, players[i].price_tenths) for i in week.squad_ids}


def describe_moves(
    forecast: Forecast, plan: Plan, week: PlannedWeek, sells_for: dict[int, int]
) -> list[PlanMove]:
    last = week if week.chip == Chip.FREE_HIT else plan.weeks[-1]

    def traded(player: Player, selling: bool) -> Traded:
        progress = player.price_progress_percent if week is plan.weeks[0] else None
        points = forecast.total(player.id, range(week.gameweek, last.gameweek + 1))
        return Traded(
            name=player.name,
            club=forecast.snapshot.club_of(player).short_name,
            price=None if selling else millions(player.price_tenths),
            selling_price=millions(sells_for[player.id]) if selling else None,
            expected_points_to_plan_end=round(points, 1),
            flag=flag_label(player),
            price_change_progress_percent=None if progress is None else round(progress),
        )

    swaps = pair_transfers(forecast.snapshot.players, week.sold_ids, week.bought_ids)
    return [PlanMove(sell=out and traded(out, True), buy=traded(new, False)) for out, new in swaps]


def warnings(planner: Planner, advice: Advice) -> Iterator[str]:
    snapshot, plan = planner.forecast.snapshot, advice.best
    if plan.ending == SolveStatus.TIME_LIMIT:
        yield ENDINGS[plan.ending]
    if owned := squad_players(snapshot.players, planner.squad):
        yield from warnings_about(snapshot, planner.team, owned)
        yield from uncovered_blanks(planner, advice, owned)
    for player in (snapshot.players[id_] for id_ in plan.weeks[advice.week].squad_ids):
        if flag_of(player):
            yield f"{flag_sentence(player)} {fate_of(player, *plan.weeks[advice.week :])}"


def uncovered_blanks(planner: Planner, advice: Advice, owned: list[Player]) -> Iterator[str]:
    """Hits for a blank gameweek look wise only until one thinks of the Free Hit."""
    snapshot, squad = planner.forecast.snapshot, planner.squad
    if any(week.chip in TRANSFER_CHIPS for week in advice.best.weeks) or squad.first_week:
        return
    for gameweek, clubs in blanks_and_doubles(snapshot, advice.problem.gameweeks).items():
        idle = len(clubs.blanking(owned))
        spent = chip_unavailable_reason(snapshot.rules, squad.chips_played, Chip.FREE_HIT, gameweek)
        if not spent and len(owned) - idle < snapshot.rules.lineup_size - 1:
            yield (
                f"{idle} of the squad have no match in GW{gameweek}, and this plan does not use"
                f" the Free Hit. Compare /plan_gameweek free hit GW{gameweek}."
            )


def fate_of(player: Player, first: PlannedWeek, *later: PlannedWeek) -> str:
    """Why a flagged player is in the first week's squad."""
    if player.id in first.lineup.starters:
        return "He starts, with the bench as cover."
    if player.id in first.bought_ids:
        return "He is bought for the bench."
    sales = (w.gameweek for w in later if player.id in w.sold_ids and w.chip != Chip.FREE_HIT)
    if sale := next(sales, None):
        return f"Benched now and sold in GW{sale}."
    return "Benched and kept: selling him gains less than the transfer is worth."


def chip_notes(problem: Problem, plan: Plan) -> Iterator[str]:
    for week, window in product(plan.weeks, problem.rules.chips):
        if week.chip == window.chip and covers(window, week.gameweek):
            yield f"This {CHIP_NAMES[window.chip]} expires after GW{window.last_gameweek}."


def notes(planner: Planner, corrected: bool, problem: Problem, plan: Plan | None) -> Iterator[str]:
    snapshot, team = planner.forecast.snapshot, planner.team
    if plan and plan.ending == SolveStatus.WORK_LIMIT:
        yield ENDINGS[plan.ending]
    ids = {*planner.squad.purchase_tenths, *planner.forecast.assumptions.player_ids}
    ids.update(plan.weeks[0].squad_ids if plan else ())
    players = [snapshot.players[id_] for id_ in sorted(ids)]
    yield from describe_assumptions(planner.forecast, players, problem.gameweeks)
    full = problem.free_transfers == problem.rules.max_free_transfers
    if full and plan and not problem.is_unlimited(0, plan.weeks[0].chip):
        yield f"With {problem.free_transfers} free transfers banked, rolling wastes the next one."
    if planner.squad is not team.squad:
        yield "Moves are from the squad as it was before the Free Hit."
    if team.squad.purchase_tenths:
        basis = basis_of(snapshot, team, corrected)
        yield f"The squad is {basis[0].lower()}{basis[1:]}"
        yield from describe_guesses(team)
