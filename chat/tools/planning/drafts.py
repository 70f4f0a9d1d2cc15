"""Whole squads: for a Wildcard, a Free Hit or a new team; and changes to such a draft."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from msgspec.structs import replace
from pydantic import BeforeValidator, Field

from chat.tools.context import ToolContext
from chat.tools.naming import gameweek_label, player_named
from chat.tools.own import EntryId, own_team
from chat.tools.pitch import Pitch, pitch
from chat.tools.planning import wishes
from chat.tools.planning.desk import DEFAULT_HORIZON, Desk, desk_for, require_forecast
from chat.tools.planning.facts import PlanFacts, difference, gain, paired, plan_facts
from chat.tools.planning.wishes import ChipPlay, ChipPlays, Count, Millions, Names
from chat.tools.players.rows import PlayerRow, row_fields
from chat.tools.registry import Facts, ToolError, tool
from chat.tools.schedule import GameweekNumber, Horizon
from chat.tools.squad_facts import role_of
from chat.tools.team_commands import take_chip
from fpldata.game import Chip
from fpldata.managers.squad import Team, empty_squad
from fpldata.names import unique_name
from fpldata.planner.advice import SIDE_WORK, Advice
from fpldata.planner.ideas import slot_quotas
from fpldata.planner.problem import Plan, Problem, Quota, Week, Wish
from fpldata.rules.chips import CHIP_NAMES, chip_obstacle
from fpldata.rules.money import pounds
from fpldata.rules.transfers import selling_prices

Kind = Annotated[
    Literal["wildcard", "freehit", "new"],
    BeforeValidator(lambda given: str(take_chip(str(given)[:40])[0] or given)),
]


class Drafted(PlayerRow):
    selling_price: float | None  # Of one who is kept, and uses only this much of the budget.
    role: str | None
    fixture: str
    expected_points: float


class DraftCard(Facts):
    title: str
    pitch: Pitch


class Draft(PlanFacts):
    caveat: str | None
    gameweek: int
    budget: float
    bank: float
    players: list[Drafted]
    sell: list[str] | None
    changed_from_draft: list[str] | None
    gain_over_free_transfers_only: float | None
    card: DraftCard


@tool(card="draft", activity="Drafting a squad")
async def draft_squad(
    ctx: ToolContext,
    kind: Kind = "wildcard",
    gameweek: GameweekNumber | None = None,
    horizon: Horizon = DEFAULT_HORIZON,
    include: Annotated[
        Names, Field(description='Names, or newcomers such as "4.5 gk", "mid".')
    ] = (),
    ban: Annotated[Names, Field(description="Players or clubs.")] = (),
    leave_in_bank: Millions = 0,
    budget: Annotated[Millions | None, Field(description="For a new team.")] = None,
    chips: Annotated[ChipPlays, Field(description="Others to build for.")] = (),
    draft: Annotated[Names, Field(description="An earlier draft's names, to edit it.")] = (),
    changes: Annotated[Count | None, Field(description="How many of `draft` may go.")] = None,
    entry: EntryId | None = None,
) -> Draft:
    """The optimal legal 15 on a Wildcard or Free Hit, from the user's selling value, or for a new
    team. To edit one, pass its names as `draft`, with earlier bans again."""
    desk, chip, caveat = await drafting_desk(ctx, kind, gameweek, budget, entry)
    gameweek = gameweek if chip and gameweek else desk.squad.gameweek
    plays = [ChipPlay(chip=chip, gameweek=gameweek), *chips] if chip else chips
    length = gameweek - desk.squad.gameweek + (1 if kind == "freehit" else horizon)
    problem = desk.problem(wishes.horizon_reaching(desk, length, *(p.gameweek for p in plays)))
    week = wishes.week_of(problem, gameweek)
    earlier = [player_named(ctx, name).id for name in draft]
    asked = [
        *shaping(desk, problem, include, ban, earlier, changes),
        *wishes.leaving(leave_in_bank),
    ]
    # Hits after a new squad would be a sign of fitting it to noise.
    problem = replace(wishes.with_chips(desk, problem, plays), max_hits=0)
    if kind == "freehit":  # Moves before it would be judged on too few weeks.
        problem = replace(problem, quiet_weeks=problem.horizon)
    problem = problem.wishing(*(in_week(wish, week) for wish in asked))
    advice = await desk.advise(problem, week)
    facts = plan_facts(desk, problem, advice, drafted=week)
    chosen = advice.best.weeks[week]
    players = list(drafted(ctx, desk, advice.best, chosen))
    return Draft(
        **dict(facts),
        caveat=caveat,
        gameweek=gameweek,
        budget=(problem.bank_tenths + sum(problem.selling_tenths.values())) / 10,
        bank=chosen.bank_tenths / 10,
        players=players,
        sell=[out.name for out, _ in paired(ctx, chosen.sold_ids, chosen.bought_ids) if out]
        or None,
        changed_from_draft=difference(ctx, chosen.squad_ids, earlier) if earlier else None,
        gain_over_free_transfers_only=await chip_gain(desk, problem, advice) if chip else None,
        card=DraftCard(title=title(kind, desk), pitch=draft_pitch(ctx, chosen)),
    )


async def drafting_desk(
    ctx: ToolContext, kind: str, gameweek: int | None, budget: float | None, entry: int | None
) -> tuple[Desk, Chip | None, str | None]:
    """The desk, the chip that pays for the draft if one does, and any caveat."""
    require_forecast(ctx)
    rules = ctx.snapshot.rules
    known = entry or len((await own_team(ctx)).team.squad.purchase_tenths) == rules.squad_size
    if kind == "new" or budget is not None or not known:
        squad = empty_squad(rules, ctx.notebook.gameweek, first_week=True)
        squad = replace(
            squad, bank_tenths=squad.bank_tenths if budget is None else round(budget * 10)
        )
        guessed = kind != "new" and budget is None and squad.gameweek > min(ctx.snapshot.gameweeks)
        caveat = (
            f"Your squad is not known, so this is on {pounds(squad.bank_tenths)}. Link it: /team."
        )
        if gameweek not in (None, squad.gameweek):
            raise ToolError(f"A squad from scratch can only be for GW{squad.gameweek}.")
        return Desk(ctx, Team(squad=squad, name="New team")), None, caveat if guessed else None
    desk, chip = await desk_for(ctx, entry), Chip(kind)
    squad = desk.squad
    if gameweek not in (None, squad.gameweek):
        return desk, chip, None
    if squad.first_week:
        return desk, None, None
    if chip != squad.chip and (
        why := chip_obstacle(rules, squad.chips_played, chip, squad.gameweek)
    ):
        unbound = replace(desk.team, squad=replace(squad, first_week=True))
        return Desk(ctx, unbound), None, f"{why} This draft is only a what-if."
    return desk, chip, None


def shaping(
    desk: Desk,
    problem: Problem,
    include: Sequence[str],
    ban: Sequence[str],
    earlier: list[int],
    changes: int | None,
) -> Iterator[Wish]:
    slots = [(text, slot) for text in include if (slot := wishes.slot_in(text))]
    wanted = [wishes.wanted_player(desk, text) for text in include if not wishes.slot_in(text)]
    bans = list(wishes.banning(desk.ctx, ban, earlier or desk.squad.purchase_tenths))
    yield from bans
    yield from (Wish(words=f"include {player.name}", own_ids=(player.id,)) for player in wanted)
    known = {*earlier, *(player.id for player in wanted)}
    quotas = slot_quotas(problem, [slot for _, slot in slots], known)
    for (text, _), quota in zip(slots, quotas, strict=True):
        yield Wish(words=f"include {text}", quotas=(quota,))
    if earlier:
        ids = tuple(sorted(set(earlier)))
        if changes is None:
            banned = {id_ for wish in bans for id_ in wish.avoid_ids} & set(ids)
            changes = max(len(banned), len(known) - len(ids) + len(slots))
        words = f"at most {wishes.counted(changes, 'change')} to the draft"
        yield Wish(words=words, quotas=(Quota(ids=ids, least=len(ids) - changes),))


def in_week(wish: Wish, week: int) -> Wish:
    """A wish shapes the draft itself. A ban also holds after it, or it would be undone at once."""
    lasting = bool(wish.avoid_ids or wish.own_ids)
    return replace(wish, first_week=week, last_week=None if lasting else week)


async def chip_gain(desk: Desk, problem: Problem, advice: Advice) -> float | None:
    if desk.squad.chip:
        return None
    plain = await desk.solve(desk.problem(problem.horizon), SIDE_WORK)
    return gain(advice.best, plain)


def drafted(ctx: ToolContext, desk: Desk, plan: Plan, week: Week) -> Iterator[Drafted]:
    snapshot, lineup = ctx.snapshot, week.lineup
    gameweeks = range(week.gameweek, plan.weeks[-1].gameweek + 1)
    sells_for = selling_prices(snapshot.rules, snapshot.players, desk.squad)
    for player in (snapshot.players[id_] for id_ in week.squad_ids):
        kept = player.id in sells_for and player.id not in week.bought_ids
        yield Drafted(
            **row_fields(ctx, player)
            | {"name": unique_name(snapshot, player), "in_your_squad": kept or None},
            selling_price=sells_for[player.id] / 10 if kept else None,
            role=role_of(lineup, player.id),
            fixture=gameweek_label(snapshot, player.club_id, week.gameweek),
            expected_points=round(ctx.forecast.total(player.id, gameweeks), 1),
        )


def title(kind: str, desk: Desk) -> str:
    if kind == "new" or desk.squad.gameweek == min(desk.ctx.snapshot.gameweeks):
        return "Draft"
    return f"{CHIP_NAMES[Chip(kind)]} draft"


def draft_pitch(ctx: ToolContext, week: Week) -> Pitch:
    prices = {id_: pounds(ctx.snapshot.players[id_].price_tenths) for id_ in week.squad_ids}
    marks = dict.fromkeys(week.bought_ids if week.sold_ids else (), "In")
    return pitch(ctx.snapshot, week.lineup, week.gameweek, prices, marks)
