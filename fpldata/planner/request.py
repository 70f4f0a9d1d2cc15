"""What a manager asks of a plan, by id and gameweek, and the solver's constraints for it."""

from collections.abc import Iterator

from fpldata.advice.transfers import DEFAULT_HORIZON
from fpldata.errors import GameError
from fpldata.forecast.features import HORIZON_GAMEWEEKS
from fpldata.game import Chip, Position, Record
from fpldata.planner.problem import Constraint, Problem
from fpldata.rules.chips import CHIP_NAMES
from fpldata.rules.money import pounds
from fpldata.snapshot import Snapshot


class PlannedChip(Record, frozen=True, kw_only=True):
    chip: Chip
    gameweek: int | None = None  # If None, it is played in its best week, or kept.


class ClubPosition(Record, frozen=True, kw_only=True):
    """Such as Leeds's defenders."""

    club_id: int
    position: Position


class PlanRequest(Record, frozen=True, kw_only=True):
    horizon: int = DEFAULT_HORIZON  # Lengthened to reach any gameweek that is named.
    keep_ids: tuple[int, ...] = ()
    ban_ids: tuple[int, ...] = ()
    ban_club_ids: tuple[int, ...] = ()
    ban_groups: tuple[ClubPosition, ...] = ()
    buy_ids: tuple[int, ...] = ()
    buy_by_gameweek: int | None = None
    max_hits: int | None = None  # In any one week.
    max_moves: int | None = None
    max_moves_this_week: int | None = None
    min_bank_tenths: int = 0
    chips: tuple[PlannedChip, ...] = ()

    def horizon_from(self, first_gameweek: int) -> int:
        named = filter(None, (self.buy_by_gameweek, *(play.gameweek for play in self.chips)))
        needed = (gameweek - first_gameweek + 1 for gameweek in named)
        return max([self.horizon, *(weeks for weeks in needed if weeks <= HORIZON_GAMEWEEKS)])

    def constraints(self, snapshot: Snapshot, problem: Problem) -> Iterator[Constraint]:
        players, by_gameweek = snapshot.players, self.buy_by_gameweek or problem.first_gameweek
        by_week = problem.week_of(by_gameweek)
        for id_ in self.keep_ids:
            yield Constraint(words=f"keep {players[id_].name}", own_ids=(id_,))
        for id_ in self.ban_ids:
            yield Constraint(words=f"no {players[id_].name}", avoid_ids=(id_,))
        for club_id in self.ban_club_ids:
            ids = tuple(player.id for player in players.values() if player.club_id == club_id)
            yield Constraint(words=f"no {snapshot.clubs[club_id].name} players", avoid_ids=ids)
        for group in self.ban_groups:
            club = [player for player in players.values() if player.club_id == group.club_id]
            ids = tuple(player.id for player in club if player.position is group.position)
            words = f"no {snapshot.clubs[group.club_id].name} {group.position}"
            yield Constraint(words=words, avoid_ids=ids)
        if avoided := self.avoid_chips:
            names = " or ".join(CHIP_NAMES[chip] for chip in avoided)
            words = "no chips" if set(avoided) == set(Chip) else f"no {names}"
            yield Constraint(words=words, avoid_chips=avoided)
        for play in self.chips:
            if play.gameweek and not is_active(problem, play):
                yield date_chip(problem, play.chip, play.gameweek)
        for id_ in self.buy_ids:
            words = f"have {players[id_].name} by GW{by_gameweek}"
            yield Constraint(words=words, first_week=by_week, own_ids=(id_,))
        if (hits := self.max_hits) is not None:
            words = f"{at_most(hits, 'hit')} a week" if hits else "no hits"
            yield Constraint(words=words, max_hits=hits)
        if (moves := self.max_moves) is not None:
            yield Constraint(words=at_most(moves, "move"), max_moves=moves)
        if (moves := self.max_moves_this_week) is not None:
            yield Constraint(
                words=f"{at_most(moves, 'move')} this week", last_week=0, max_moves=moves
            )
        if tenths := self.min_bank_tenths:
            yield Constraint(words=f"leave {pounds(tenths)} in the bank", min_bank_tenths=tenths)


def is_active(problem: Problem, play: ChipPlay) -> bool:
    active = any(option.active and option.chip == play.chip for option in problem.chips)
    return active and play.gameweek == problem.first_gameweek


def date_chip(problem: Problem, chip: Chip, gameweek: int) -> Constraint:
    """The chip in that gameweek. It keeps its worth, so the plan is on the default plan's scale."""
    words, week = f"{CHIP_NAMES[chip]} in GW{gameweek}", gameweek - problem.first_gameweek
    offered = [option for option in problem.chips if not option.active]
    for held, option in zip(problem.held_chips, offered, strict=True):
        if held.chip == chip and gameweek in held.values:
            if gameweek in problem.gameweeks:
                return Constraint(words=words, chip=chip, first_week=week, last_week=week)
            cost = max(0, option.worth - held.values[gameweek])
            return Constraint(words=words, chip=chip, first_week=week, cost=cost)
    raise GameError(f"The {CHIP_NAMES[chip]} cannot be planned for GW{gameweek} yet.")


def at_most(count: int, thing: str) -> str:
    return f"at most {count} {thing}{'' if count == 1 else 's'}"
