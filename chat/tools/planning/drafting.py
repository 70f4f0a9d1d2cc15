"""From a request for a draft to its problem: whose money, which chip, and what must be in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from chat.tools.context import ToolContext
from chat.tools.planning import constraints
from chat.tools.planning.constraints import ChipPlay
from chat.tools.planning.desk import Desk, desk_for, require_forecast
from chat.tools.registry import ToolError
from chat.tools.user_team import own_team
from fpldata.game import Chip
from fpldata.managers.squad import Team, empty_squad
from fpldata.planner.advice import ANY_PLAN
from fpldata.planner.ideas import slot_quotas
from fpldata.planner.problem import Constraint, Problem, Quota
from fpldata.rules.chips import chip_unavailable_reason
from fpldata.rules.money import pounds


@dataclass(frozen=True)
class Footing:
    desk: Desk
    gameweek: int
    chip: Chip | None = None  # None if the moves are free without one, or are only a what-if.
    caveat: str | None = None

    @property
    def week(self) -> int:
        return self.gameweek - self.desk.squad.gameweek

    def problem(self, horizon: int, chips: Sequence[ChipPlay]) -> Problem:
        plays = [ChipPlay(chip=self.chip, gameweek=self.gameweek), *chips] if self.chip else chips
        named = (play.gameweek for play in plays)
        length = constraints.horizon_reaching(self.desk, max(0, self.week) + horizon, *named)
        problem = constraints.with_chips(self.desk, self.desk.problem(length), plays)
        # A Free Hit's plan is too short to judge any other move by.
        quiet_weeks = problem.horizon if self.chip == Chip.FREE_HIT else 0
        return replace(problem, max_hits=0, quiet_weeks=quiet_weeks)

    def placed(self, wish: Constraint) -> Constraint:
        """A name holds after the draft too, or the next move would undo it."""
        lasting = (wish.avoid_ids or wish.own_ids) and self.chip != Chip.FREE_HIT
        return replace(wish, first_week=self.week, last_week=None if lasting else self.week)


async def footing_for(
    ctx: ToolContext,
    chip: Chip | None,
    gameweek: int | None,
    budget: float | None,
    entry: int | None,
) -> Footing:
    require_forecast(ctx)
    gameweek = gameweek or ctx.team_state.gameweek
    if chip is None or budget is not None:
        return from_scratch(ctx, gameweek, budget)
    if (
        not entry
        and len((await own_team(ctx)).team.squad.purchase_tenths) < ctx.snapshot.rules.squad_size
    ):
        return from_scratch(ctx, gameweek, None, assumed=gameweek > min(ctx.snapshot.gameweeks))
    desk = await desk_for(ctx, entry)
    squad = desk.squad
    if gameweek != squad.gameweek or chip == squad.chip:
        return Footing(desk, gameweek, chip)
    if squad.first_week:
        return Footing(desk, gameweek)
    if obstacle := chip_unavailable_reason(ctx.snapshot.rules, squad.chips_played, chip, gameweek):
        unbound = replace(desk.team, squad=replace(squad, first_week=True))
        return Footing(
            Desk(ctx, unbound), gameweek, caveat=f"{obstacle} This draft is only a what-if."
        )
    return Footing(desk, gameweek, chip)


def from_scratch(
    ctx: ToolContext, gameweek: int, budget: float | None, assumed: bool = False
) -> Footing:
    squad = empty_squad(ctx.snapshot.rules, ctx.team_state.gameweek, first_week=True)
    if gameweek != squad.gameweek:
        raise ToolError(
            f"Without your squad, a draft can only be for GW{squad.gameweek}. Try /team."
        )
    if budget is not None:
        squad = replace(squad, bank_tenths=round(budget * 10))
    caveat = f"Your squad is not known, so this is on {pounds(squad.bank_tenths)}. Link it: /team."
    return Footing(
        Desk(ctx, Team(squad=squad, name="New team")), gameweek, None, caveat if assumed else None
    )


def including(
    desk: Desk, problem: Problem, texts: Sequence[str], earlier: Sequence[int]
) -> Iterator[Constraint]:
    slots = [(text, slot) for text in texts if (slot := constraints.slot_in(text))]
    wanted = [
        constraints.wanted_player(desk, text) for text in texts if not constraints.slot_in(text)
    ]
    yield from (
        Constraint(words=f"include {player.name}", own_ids=(player.id,)) for player in wanted
    )
    known = {*earlier, *(player.id for player in wanted)}
    quotas = slot_quotas(problem, [slot for _, slot in slots], known)
    for (text, _), quota in zip(slots, quotas, strict=True):
        yield Constraint(words=f"include {text}", quotas=(quota,))


async def edited(
    footing: Footing, problem: Problem, earlier: Sequence[int], changes: int | None
) -> Problem:
    """Unless told how many, with the fewest changes that grant the other wishes."""
    ids = tuple(sorted(set(earlier)))

    def within(most: int) -> Problem:
        words = f"at most {constraints.counted(most, 'change')} to the draft"
        wish = Constraint(words=words, quotas=(Quota(ids=ids, least=len(ids) - most),))
        return problem.wishing(footing.placed(wish))

    if changes is not None:
        return within(changes)
    for most in range(len(ids)):
        if await footing.desk.solve(within(most), ANY_PLAN):
            return within(most)
    return problem
