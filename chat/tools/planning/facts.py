"""A plan in the game's words: its weeks, its rivals, and what the reader must be warned of."""

from collections.abc import Collection, Iterator
from itertools import product

from django.utils import timezone

from chat.tools.calls import describe_span
from chat.tools.context import ToolContext
from chat.tools.fixture_format import span
from chat.tools.planning.desk import Desk
from chat.tools.registry import ToolResult
from chat.tools.team.squad_facts import basis_of
from fpldata.game import Chip, Player, Status
from fpldata.planner.advice import NEAR_TIE_POINTS, Advice
from fpldata.planner.problem import Plan, PlannedWeek, Problem, SolveStatus
from fpldata.rules.chips import CHIP_NAMES, TRANSFER_CHIPS, chip_unavailable_reason, covers
from fpldata.rules.lineups import place_on_pitch
from fpldata.rules.scoring import HIT_POINTS
from fpldata.rules.squads import club_violations
from fpldata.snapshot import grouped
from fpldata.stats.flags import flag_label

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


class Move(ToolResult):
    sell: Traded | None  # None in a squad from scratch.
    buy: Traded


class WeekCard(ToolResult):
    chip: str | None
    unlimited: bool


class PlanWeek(ToolResult):
    gameweek: int
    chip: Chip | None
    free_transfers: int | None
    moves: list[Move] | None
    changes: int | None  # In place of the moves, when a draft lists the whole squad anyway.
    hit: int | None
    bank: float
    captain: str
    vice: str
    expected_points: float
    card: WeekCard


class Option(ToolResult):
    """One way to meet the coming deadline, followed by the best moves after it."""

    name: str
    hit: int | None
    bank: float
    gain_over_doing_nothing: float | None
    behind_best: float
    near_tie: bool | None


class PlanFacts(ToolResult):
    name: str
    gameweeks: str
    this_week: str
    expected_points: float
    gain_over_doing_nothing: float | None
    near_tie: bool
    alternatives: list[Option]
    wishes: list[str] | None
    cost_of_wishes: float | None
    without_wishes: str | None
    weeks: list[PlanWeek]
    warnings: list[str] | None
    notes: list[str]


def plan_facts(
    desk: Desk, problem: Problem, advice: Advice, drafted: int | None = None
) -> PlanFacts:
    """`drafted` is a week whose squad is shown elsewhere."""
    best, idle, unwished = advice.best, advice.idle, advice.unwished
    ctx, week = desk.ctx, drafted or 0

    def told(plan: Plan) -> str:
        return contrast(ctx, plan.weeks[week], best.weeks[week])

    others = [option(told(plan), plan, best, idle) for plan in advice.others]
    return PlanFacts(
        name=desk.team.name or "Your team",
        gameweeks=span_of(best),
        this_week=headline(ctx, best.weeks[0]),
        expected_points=round(best.points, 1),
        gain_over_doing_nothing=gain(best, idle),
        near_tie=any(other.near_tie for other in others),
        alternatives=others,
        wishes=[wish.words for wish in problem.wishes if wish.words] or None,
        cost_of_wishes=unwished and round(unwished.value - best.value, 1),
        without_wishes=unwished and told(unwished),
        weeks=timeline(desk.ctx, problem, best, drafted),
        warnings=list(warnings(desk, best, week)) or None,
        notes=[*chip_notes(problem, best), *notes(desk, problem, best)],
    )


def span_of(plan: Plan) -> str:
    return span([week.gameweek for week in plan.weeks])


def gain(plan: Plan, idle: Plan | None) -> float | None:
    """By the measure that ranks plans, so that a greater gain is always a better plan."""
    return rounded(plan.value - idle.value) if idle else None


def rounded(points: float) -> float:
    return round(points, 1) + 0.0  # Adding zero turns -0.0 into 0.0.


def option(name: str, plan: Plan, best: Plan, idle: Plan | None) -> Option:
    first, behind = plan.weeks[0], max(0.0, best.value - plan.value)
    return Option(
        name=name,
        hit=first.hits * HIT_POINTS or None,
        bank=first.bank_tenths / 10,
        gain_over_doing_nothing=gain(plan, idle),
        behind_best=round(behind, 1),
        near_tie=(plan is not best and round(behind, 1) < NEAR_TIE_POINTS) or None,
    )


def headline(ctx: ToolContext, week: PlannedWeek) -> str:
    chip = f"{CHIP_NAMES[week.chip]}: " if week.chip else ""
    if not week.bought_ids:
        return f"{chip}no transfer" if chip else "Roll: no transfer"
    if not week.sold_ids:
        return f"{chip}a new squad".capitalize()
    if len(week.bought_ids) > MAX_MOVES_NAMED:
        return f"{chip}{len(week.bought_ids)} changes"
    swaps = paired(ctx, week.sold_ids, week.bought_ids)
    return chip + ", ".join(f"{out.name} → {new.name}" for out, new in swaps if out)


def contrast(ctx: ToolContext, week: PlannedWeek, other: PlannedWeek) -> str:
    """A whole new squad is told by how it differs from the other."""
    if len(other.bought_ids) > MAX_MOVES_NAMED and other.chip == week.chip and week.bought_ids:
        return ", ".join(difference(ctx, week.squad_ids, other.squad_ids)) or headline(ctx, week)
    return headline(ctx, week)


def difference(
    ctx: ToolContext, squad_ids: Collection[int], other_ids: Collection[int]
) -> list[str]:
    swaps = paired(ctx, {*other_ids} - {*squad_ids}, {*squad_ids} - {*other_ids})
    return [f"{out.name} → {new.name}" if out else new.name for out, new in swaps]


def paired(
    ctx: ToolContext, sold_ids: Collection[int], bought_ids: Collection[int]
) -> Iterator[tuple[Player | None, Player]]:
    """Like for like: by position, and then dearest with dearest."""

    def in_order(ids: Collection[int]) -> list[Player]:
        players = (ctx.snapshot.players[id_] for id_ in ids)
        return sorted(players, key=lambda p: (place_on_pitch(p), -p.price_tenths, p.id))

    sold = grouped(in_order(sold_ids), lambda player: player.position)
    for new in in_order(bought_ids):
        yield (sold[new.position].pop(0) if sold.get(new.position) else None), new


def timeline(
    ctx: ToolContext, problem: Problem, plan: Plan, drafted: int | None = None
) -> list[PlanWeek]:
    players, sells_for, weeks = ctx.snapshot.players, dict(problem.selling_tenths), []
    for place, week in enumerate(plan.weeks):
        unlimited = problem.is_unlimited(place, week.chip)
        weeks.append(
            PlanWeek(
                gameweek=week.gameweek,
                chip=week.chip,
                free_transfers=None if problem.opening and not place else week.free_transfers,
                moves=None if place == drafted else moves_in(ctx, plan, week, sells_for),
                changes=len(week.bought_ids) if place == drafted else None,
                hit=week.hits * HIT_POINTS or None,
                bank=week.bank_tenths / 10,
                captain=players[week.lineup.captain_id or 0].name,
                vice=players[week.lineup.vice_id or 0].name,
                expected_points=round(week.points, 1),
                card=WeekCard(chip=week.chip and CHIP_NAMES[week.chip], unlimited=unlimited),
            )
        )
        if week.chip != Chip.FREE_HIT:
            sells_for = {i: sells_for.get(i, players[i].price_tenths) for i in week.squad_ids}
    return weeks


def moves_in(
    ctx: ToolContext, plan: Plan, week: PlannedWeek, sells_for: dict[int, int]
) -> list[Move]:
    last = week if week.chip == Chip.FREE_HIT else plan.weeks[-1]

    def traded(player: Player, selling: bool) -> Traded:
        progress = player.price_progress_percent if week is plan.weeks[0] else None
        points = ctx.forecast.total(player.id, range(week.gameweek, last.gameweek + 1))
        return Traded(
            name=player.name,
            club=ctx.snapshot.club_of(player).short_name,
            price=None if selling else player.price_tenths / 10,
            selling_price=sells_for[player.id] / 10 if selling else None,
            expected_points_to_plan_end=round(points, 1),
            flag=flag_label(player),
            price_change_progress_percent=None if progress is None else round(progress),
        )

    swaps = paired(ctx, week.sold_ids, week.bought_ids)
    return [Move(sell=out and traded(out, True), buy=traded(new, False)) for out, new in swaps]


def warnings(desk: Desk, plan: Plan, week: int) -> Iterator[str]:
    snapshot = desk.ctx.snapshot
    if desk.team.stale_since:
        age = describe_span(timezone.now() - desk.team.stale_since)
        yield f"FPL is updating or down. The squad is as it gave it {age} ago."
    if plan.ending == SolveStatus.TIME_LIMIT:
        yield ENDINGS[plan.ending]
    yield from uncovered_blanks(desk, plan)
    owned = [snapshot.players[id_] for id_ in desk.squad.purchase_tenths]
    for breach in club_violations(snapshot.rules, owned):
        club, limit = snapshot.clubs[breach.club_id or 0].name, snapshot.rules.club_limit
        yield f"The squad has {limit + breach.by} from {club}. Any transfer must leave {limit}."
    for player in (snapshot.players[id_] for id_ in plan.weeks[week].squad_ids):
        if player.status != Status.AVAILABLE:
            news = (player.news or player.status.value).rstrip(".")
            yield f"{player.name}: {news}. {fate_of(player, *plan.weeks[week:])}"


def uncovered_blanks(desk: Desk, plan: Plan) -> Iterator[str]:
    """Hits for a blank gameweek look wise only until one thinks of the Free Hit."""
    snapshot, squad = desk.ctx.snapshot, desk.squad
    if any(week.chip in TRANSFER_CHIPS for week in plan.weeks) or squad.first_week:
        return
    clubs = [snapshot.players[id_].club_id for id_ in squad.purchase_tenths]
    for gameweek in (week.gameweek for week in plan.weeks):
        idle = sum(not snapshot.club_fixtures_in(club_id, gameweek) for club_id in clubs)
        held = not chip_unavailable_reason(
            snapshot.rules, squad.chips_played, Chip.FREE_HIT, gameweek
        )
        if held and len(clubs) - idle < snapshot.rules.lineup_size - 1:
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
    for chip in problem.chips:
        if all(plan.weeks[week].chip != chip.chip for week in chip.weeks):
            why = f"no week gains the {chip.worth:.0f} points that we reckon it is worth later"
            yield f"{CHIP_NAMES[chip.chip]} not played{f': {why}' if chip.worth else ''}."


def notes(desk: Desk, problem: Problem, plan: Plan) -> Iterator[str]:
    ctx, team = desk.ctx, desk.team
    if plan.ending == SolveStatus.WORK_LIMIT:
        yield ENDINGS[plan.ending]
    for player_id, minutes in ctx.forecast.overrides.items():
        name = ctx.snapshot.players[player_id].name
        yield f"Assumes {minutes:.0f} minutes for {name} in GW{problem.first_gameweek}."
    full = problem.free_transfers == problem.rules.max_free_transfers
    if full and not problem.is_unlimited(0, plan.weeks[0].chip):
        yield f"With {problem.free_transfers} free transfers banked, rolling wastes the next one."
    if desk.squad is not team.squad:
        yield "Moves are from the squad as it was before the Free Hit."
    if team.squad.purchase_tenths:
        corrected = team.entry_id == ctx.entry_id and ctx.team_state.own.corrections
        basis = basis_of(ctx.snapshot, team, bool(corrected))
        yield f"The squad is {basis[0].lower()}{basis[1:]}"
    if team.bank_guessed and team.squad.purchase_tenths and not team.squad.first_week:
        yield "The bank is a guess until you give it."
