"""What a user asks of a plan, from names and numbers to wishes that can be named back."""

from collections.abc import Collection, Iterator, Sequence
from typing import Annotated

from msgspec.structs import replace
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from chat.tools.context import ToolContext
from chat.tools.fixture_format import GameweekNumber
from chat.tools.planning.desk import Desk
from chat.tools.registry import ToolError
from chat.tools.resolve import Name, resolve_club, resolve_player, resolve_purchases
from fpldata.game import Chip, Player, Status
from fpldata.names import is_club
from fpldata.parsing.chips import find_chip
from fpldata.parsing.positions import parse_slot
from fpldata.planner.chips import chip_options, undiscounted
from fpldata.planner.ideas import Slot
from fpldata.planner.problem import ChipOption, Constraint, Problem
from fpldata.rules.chips import CHIP_NAMES, chip_unavailable_reason, unused_windows
from fpldata.rules.money import pounds

Names = Annotated[Sequence[Name], Field(max_length=15)]
Millions = Annotated[float, Field(ge=0, le=200)]
Count = Annotated[int, Field(ge=0, le=15)]
ChipName = Annotated[Chip, BeforeValidator(lambda given: find_chip(str(given)[:40]) or given)]


class ChipPlay(BaseModel):
    model_config = ConfigDict(extra="forbid")

    chip: ChipName
    gameweek: GameweekNumber | None = None


ChipPlays = Annotated[Sequence[ChipPlay], Field(max_length=4)]


def keeping(desk: Desk, names: Sequence[str]) -> Iterator[Constraint]:
    for name in names:
        player = owned_player(desk, name)
        yield Constraint(words=f"keep {player.name}", own_ids=(player.id,))


def owned_player(desk: Desk, name: str) -> Player:
    player = resolve_player(desk.ctx, name, among=desk.squad.purchase_tenths)
    if player.id not in desk.squad.purchase_tenths:
        raise ToolError(f"{player.name} is not in the squad.")
    return player


def wanted_player(desk: Desk, name: str, sold: Sequence[Player] = ()) -> Player:
    player = resolve_purchases(desk.ctx, [name], sold)[0]
    if player.status == Status.GONE and player.id not in desk.squad.purchase_tenths:
        raise ToolError(f"{player.name} has left the league and cannot be bought.")
    return player


def buying(desk: Desk, names: Sequence[str], week: int = 0) -> Iterator[Constraint]:
    for name in names:
        player = wanted_player(desk, name)
        words = f"have {player.name} by GW{desk.squad.gameweek + week}"
        yield Constraint(words=words, first_week=week, own_ids=(player.id,))


def banning(ctx: ToolContext, names: Sequence[str], held: Collection[int]) -> Iterator[Constraint]:
    """A name is a player's or, failing that, a club's."""
    snapshot = ctx.snapshot
    for name in names:
        if is_club(snapshot, name):
            club = resolve_club(ctx, name)
            ids = tuple(p.id for p in snapshot.players.values() if p.club_id == club.id)
            yield Constraint(words=f"no {club.name} players", avoid_ids=ids)
        else:
            player = resolve_player(ctx, name, among=held)
            yield Constraint(words=f"no {player.name}", avoid_ids=(player.id,))


def limiting(hits: int | None, moves: int | None, moves_now: int | None) -> Iterator[Constraint]:
    if hits is not None:
        yield Constraint(
            words=f"at most {counted(hits, 'hit')} a week" if hits else "no hits", max_hits=hits
        )
    if moves is not None:
        yield Constraint(words=f"at most {counted(moves, 'move')}", max_moves=moves)
    if moves_now is not None:
        words = f"at most {counted(moves_now, 'move')} this week"
        yield Constraint(words=words, last_week=0, max_moves=moves_now)


def leaving(millions: float) -> Iterator[Constraint]:
    if tenths := round(millions * 10):
        yield Constraint(words=f"leave {pounds(tenths)} in the bank", min_bank_tenths=tenths)


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def slot_in(text: str) -> Slot | None:
    """ "a 4.5 def", "keeper under £4.5m" or just "mid"."""
    slot = parse_slot(text)
    return Slot(position=slot[0], most_tenths=slot[1]) if slot else None


def week_of(problem: Problem, gameweek: int) -> int:
    first, last = problem.first_gameweek, problem.last_gameweek
    if not first <= gameweek <= last:
        raise ToolError(f"GW{gameweek} is out of reach: plans run from GW{first} to GW{last}.")
    return gameweek - first


def horizon_reaching(desk: Desk, horizon: int, *gameweeks: int | None) -> int:
    return max([horizon, *(week - desk.squad.gameweek + 1 for week in gameweeks if week)])


def with_chips(desk: Desk, problem: Problem, plays: Sequence[ChipPlay]) -> Problem:
    """Each chip is forced in its gameweek. Without one it is played at its best, or kept."""
    played, options = dict(desk.squad.chips_played), list(problem.chips)
    for play in plays:
        if play.gameweek and played.get(play.gameweek) != play.chip:
            options.append(forced_chip(problem, played, play.chip, play.gameweek))
            played[play.gameweek] = play.chip
    for chip in dict.fromkeys(play.chip for play in plays if not play.gameweek):
        if not any(option.chip == chip for option in options):
            options += open_chip(problem, played, chip)
            problem = undiscounted(problem)
    return replace(problem, chips=tuple(options))


def forced_chip(problem: Problem, played: dict[int, Chip], chip: Chip, gameweek: int) -> ChipOption:
    week = week_of(problem, gameweek)
    if obstacle := chip_unavailable_reason(problem.rules, played, chip, gameweek):
        raise ToolError(obstacle)
    option = next(o for o in chip_options(problem, played, chip) if week in o.weeks)
    return option.forced_in(week)


def open_chip(problem: Problem, played: dict[int, Chip], chip: Chip) -> list[ChipOption]:
    if options := chip_options(problem, played, chip):
        return options
    rules, first = problem.rules, problem.first_gameweek
    later = (w.first_gameweek for w in unused_windows(rules, played, first) if w.chip == chip)
    opens = next((gameweek for gameweek in later if gameweek > first), None)
    again = f" The next {CHIP_NAMES[chip]} comes in GW{opens}." if opens else ""
    raise ToolError(f"{chip_unavailable_reason(rules, played, chip, first)}{again}")
